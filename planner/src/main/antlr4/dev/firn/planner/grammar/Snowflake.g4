// Snowflake's SQL, as far as Firn runs it. Options and kinds of object are generic here and checked later, where the
// message can be better. A new keyword must be listed under `plainWord` or `clauseWord`, or it becomes reserved.
grammar Snowflake;

options { caseInsensitive = true; }

wholeStatement : statement ('->>' statement)* ';'? EOF;
wholeQuery : query ';'? EOF;
wholeExpression : expression EOF;
wholeBlock : block ';'? EOF;
wholeType : type EOF;

statement
    : query into?                                                                              # queryStatement
    | block                                                                                    # anonymous
    | 'CALL' call into?                                                                        # callProcedure
    | 'EXECUTE' 'IMMEDIATE' expression ('USING' '(' expressions ')')?                          # executeImmediate
    | 'EXPLAIN' ('USING' plainWord)? ('DYNAMIC' 'TABLE' name | statement)                      # explain
    | definition                                                                               # definitionStatement
    | alteration                                                                               # alterationStatement
    | 'EXECUTE' 'TASK' name (retry='RETRY' 'LAST' | 'USING' option)? await='AWAIT'?            # executeTask
    | 'EXECUTE' 'ALERT' name await='AWAIT'?                                                    # executeAlert
    | 'ALTER' 'SESSION' ('SET' optionList | 'UNSET' identifiers)                               # alterSession
    | 'DROP' anyKind ifExists? name signature? ('CASCADE' | restrict='RESTRICT')?              # drop
    | 'UNDROP' kind name                                                                       # undrop
    | 'USE' what=('DATABASE' | 'SCHEMA' | 'WAREHOUSE' | 'ROLE')? name                          # use
    | access                                                                                   # accessStatement
    | 'SHOW' terse='TERSE'? shown+? history='HISTORY'? ('LIKE' like=string)? scope?
        ('STARTS' 'WITH' prefix=string)? ('LIMIT' NUMBER ('FROM' from=string)?)?               # show
    | ('DESCRIBE' | 'DESC') anyKind? name signature? ('TYPE' '=' 'COLUMNS')?                   # describe
    | dml                                                                                      # dmlStatement
    | ('BEGIN' ('WORK' | 'TRANSACTION')? | 'START' 'TRANSACTION') ('NAME' identifier)?         # begin
    | outcome=('COMMIT' | 'ROLLBACK') 'WORK'?                                                  # end
    | 'SET' (identifier '=' expression | columnList '=' '(' (query | expressions) ')')         # set
    | 'UNSET' (identifier | columnList)                                                        # unset
    | transfer                                                                                 # transferStatement
    ;

// Definitions

definition
    : creation kind ifNotExists? name (property ','? | elements)*
        (('LIKE' like=name | 'CLONE' original=name travel? | template) property*)? ('AS' query)? # create
    | creation 'SEQUENCE' ifNotExists? name 'WITH'? (numbering ','? | option)*                 # createSequence
    | creation 'FUNCTION' ifNotExists? name '(' (parameters+=field (',' parameters+=field)*)? ')' functionTrait*
        'RETURNS' ('TABLE' '(' columns+=field (',' columns+=field)* ')' | type) functionTrait*
        ('AS' body=(STRING | DOLLAR_STRING))?                                                  # createFunction
    | creation 'STREAM' ifNotExists? name ('WITH'? option)* 'ON' anyKind name travel? optionList? # createStream
    | creation 'PROCEDURE' ifNotExists? name '(' (parameters+=field (',' parameters+=field)*)? ')' procedureTrait*
        'RETURNS' (table='TABLE' '(' (columns+=field (',' columns+=field)*)? ')' | type) procedureTrait*
        ('AS' (string | block))?                                                               # createProcedure
    | creation 'TASK' ifNotExists? name taskClause* 'AS' (statement | DOLLAR_STRING)           # createTask
    | creation 'ALERT' ifNotExists? name ('WITH'? option)*
        'IF' '(' 'EXISTS' '(' statement ')' ')' 'THEN' statement                               # createAlert
    ;
alteration
    : 'ALTER' 'TASK' ifExists? name taskChange                                                 # alterTask
    | 'ALTER' 'ALERT' ifExists? name alertChange                                               # alterAlert
    | 'ALTER' anyKind ifExists? name (',' name)* 'REFRESH' ('COPY' 'SESSION')?                 # refresh
    | 'ALTER' anyKind ifExists? (name signature?)? action                                      # alter
    | 'COMMENT' ifExists? 'ON' ('COLUMN' name | anyKind name signature?) 'IS' string           # comment
    ;

creation
    : ('CREATE' ('OR' or=('REPLACE' | 'ALTER'))? | define='DEFINE')
        modifiers+=('LOCAL' | 'GLOBAL' | 'TEMP' | 'TEMPORARY' | 'VOLATILE' | 'TRANSIENT' | 'SECURE' | 'RECURSIVE')*
    ;
template : 'USING' 'TEMPLATE' '(' query ')';
kind
    : 'ACCOUNT' | 'USER' | 'ROLE' | 'SHARE' | 'DATABASE' | 'SCHEMA' | 'WAREHOUSE' | 'DYNAMIC'? 'TABLE'
    | 'MATERIALIZED'? 'VIEW' | 'STAGE' | 'FILE' 'FORMAT' | 'NOTIFICATION'? 'INTEGRATION'
    ;
anyKind : kind | 'SEQUENCE' | 'STREAM' | 'TASK' | 'ALERT' | 'PROCEDURE' | 'FUNCTION';
ifExists : 'IF' 'EXISTS';
ifNotExists : 'IF' 'NOT' 'EXISTS';
signature : '(' (type (',' type)*)? ')';
shown : plainWord | 'UNIQUE';
scope : ('IN' | 'FOR') (what=('ACCOUNT' | 'SESSION' | 'DATABASE' | 'SCHEMA' | 'WAREHOUSE' | 'TABLE' | 'VIEW') name? | name);

elements : '(' element (',' element)* ','? ')';
element : tableKey | columnDefinition;
columnDefinition : identifier type? columnTrait*;
columnTrait
    : constraint? not='NOT'? 'NULL'                                                            # nullTrait
    | 'DEFAULT' value                                                                          # defaultTrait
    | ('AUTOINCREMENT' | 'IDENTITY') ('(' first=integer ',' stride=integer ')')? numbering*      # identityTrait
    | 'COMMENT' (string | QUOTED)                                                              # commentTrait
    | constraint? keyKind? references keyTrait*                                                # keyColumnTrait
    | constraint? keyKind keyTrait*                                                            # keyColumnTrait
    | 'WITH'? 'TAG' '(' optionList ')'                                                         # tagTrait
    ;
numbering
    : 'START' ('WITH' | '=')? first=integer
    | 'INCREMENT' ('BY' | '=')? stride=integer
    | 'ORDER'
    | 'NOORDER'
    ;
tableKey : constraint? keyKind columnList references? keyTrait* ('COMMENT' string)?;
constraint : 'CONSTRAINT' identifier;
keyKind : 'PRIMARY' 'KEY' | 'UNIQUE' | 'FOREIGN' 'KEY';
references
    : 'REFERENCES' name columnList?
        ('ON' ('UPDATE' | 'DELETE') ('CASCADE' | 'RESTRICT' | 'NO' 'ACTION' | 'SET' ('NULL' | 'DEFAULT')))*
    ;
keyTrait : 'NOT'? ('ENFORCED' | 'DEFERRABLE') | 'RELY' | 'NORELY' | 'ENABLE' | 'DISABLE' | 'VALIDATE' | 'NOVALIDATE';

field : identifier type ('DEFAULT' expression)?;
functionTrait
    : 'LANGUAGE' language=plainWord
    | 'NOT'? 'NULL'
    | 'VOLATILE' | 'IMMUTABLE' | 'MEMOIZABLE'
    | 'CALLED' 'ON' 'NULL' 'INPUT'
    | strict='STRICT'
    | strict='RETURNS' 'NULL' 'ON' 'NULL' 'INPUT'
    | option
    ;

procedureTrait : 'EXECUTE' 'AS' rights=plainWord | functionTrait;

taskClause : 'AFTER' name (',' name)* | 'WHEN' expression | 'WITH'? option ','?;
taskChange
    : ('ADD' | 'REMOVE') 'AFTER' name (',' name)*
    | 'MODIFY' ('AS' statement | 'WHEN' expression)
    | 'REMOVE' 'WHEN'
    ;
alertChange : 'MODIFY' ('CONDITION' 'EXISTS' '(' test=statement ')' | 'ACTION' statement);

action
    : verb=('ADD' | 'REMOVE' | 'SET') 'ACCOUNTS' '=' name (',' name)*                          # shareWith
    | verb=('ENABLE' | 'DISABLE') 'MANAGED' 'ACCESS'                                           # managed
    | verb=('SET' | 'UNSET') 'SECURE'                                                          # secure
    | (('ALTER' | 'MODIFY') 'COLUMN'? identifier)?
        ('SET' 'TAG' name '=' string (',' name '=' string)* | 'UNSET' 'TAG' name (',' name)*)  # tag
    | 'SET' optionList                                                                         # setOptions
    | 'UNSET' optionName (',' optionName)*                                                     # unsetOptions
    | 'RENAME' 'TO' name                                                                       # rename
    | 'SWAP' 'WITH' name                                                                       # swap
    | 'RENAME' 'COLUMN'? identifier 'TO' identifier                                            # renameColumn
    | verb=('ADD' | 'DROP') 'SEARCH' 'OPTIMIZATION' ('ON' expressions)?                        # search
    | 'RECLUSTER'                                                                              # sort
    | ( 'ADD' tableKey
      | 'DROP' (constraint | keyKind columnList?) ('CASCADE' | 'RESTRICT')?
      | 'RENAME' constraint 'TO' identifier
      | ('ALTER' | 'MODIFY') (constraint | keyKind columnList?) keyTrait+
      | ('SUSPEND' | 'RESUME') 'RECLUSTER'
      )                                                                                        # advisory
    | (clusterBy | 'DROP' 'CLUSTERING' 'KEY')                                                  # recluster
    | 'ADD' 'COLUMN'? first=ifNotExists?
        ( columnDefinition (',' 'COLUMN'? again+=ifNotExists? columnDefinition)*
        | '(' columnDefinition (',' columnDefinition)* ')'
        )                                                                                      # addColumns
    | 'DROP' 'COLUMN'? ifExists? (identifier (',' 'COLUMN'? identifier)* | columnList)         # dropColumns
    | ('ALTER' | 'MODIFY') (columnChange (',' columnChange)* | '(' columnChange (',' columnChange)* ')') # alterColumns
    | verb=('SUSPEND' | 'RESUME' | 'VERIFY') ('IF' suspended='SUSPENDED')?                     # command
    ;
columnChange
    : 'COLUMN'? identifier
        ( ('SET' | removal='DROP')? 'NOT' nullability='NULL'
        | 'SET' fallback='DEFAULT' value
        | 'DROP' fallback='DEFAULT'
        | remark='COMMENT' string
        | 'UNSET' remark='COMMENT'
        | (('SET' 'DATA')? 'TYPE')? type
        )
    ;

property : clusterBy | 'WITH'? option;
clusterBy : 'CLUSTER' 'BY' 'LINEAR'? '(' expressions ')';
optionList : option (','? option)*;
option
    : anyWord ('.' anyWord)* ('=' | '=>') optionValue                                          # valueOption
    | ('COPY' ('GRANTS' | 'TAGS') | 'REQUIRE' 'USER' | 'MANAGED' 'ACCESS' | 'HEADER')          # flagOption
    | 'TAG' ('(' optionList ')' | name '=' string)                                             # tagOption
    | ('FROZEN' | 'IMMUTABLE') 'WHERE' '(' expression ')'                                      # frozenOption
    | 'FROM' 'SHARE' name                                                                      # shareOption
    | 'BACKFILL' 'FROM' name travel?                                                           # backfillOption
    ;
optionName : ('FROZEN' | 'IMMUTABLE') frozen='WHERE' | identifier;
optionValue
    : string
    | minus='-'? NUMBER
    | VARIABLE
    | word=('TRUE' | 'FALSE' | 'NULL' | 'ALL')
    | name
    | '(' optionList ')'
    | '(' namedText (',' namedText)* ')'
    | '(' (optionValue (',' optionValue)*)? ')'
    ;
namedText : string '=' string;

// Access

access
    : 'GRANT' 'ROLE' name (',' name)* 'TO' grantee                                             # membership
    | 'REVOKE' 'ROLE' name (',' name)* 'FROM' grantee                                          # membership
    | 'GRANT' privileges 'ON' securable 'TO' grantee ('WITH' 'GRANT' passable='OPTION')?
        (current=('COPY' | 'REVOKE') 'CURRENT' 'GRANTS')?                                      # grantPrivileges
    | 'REVOKE' ('GRANT' passable='OPTION' 'FOR')? privileges 'ON' securable 'FROM' grantee
        ('RESTRICT' | cascade='CASCADE')?                                                      # revokePrivileges
    | 'SHOW' 'GRANTS' ('ON' securable | ('TO' | of='OF') grantee)?                             # showGrants
    | 'SHOW' 'FUTURE' 'GRANTS' ('IN' within=('DATABASE' | 'SCHEMA') name | 'TO' grantee)       # showFutureGrants
    | 'USE' 'SECONDARY' 'ROLES' ('ALL' | identifier (',' identifier)*)                         # useSecondaryRoles
    ;
privileges : 'ALL' 'PRIVILEGES'? | privilege (',' privilege)*;
privilege : grantWord+;
grantWord : plainWord | 'SELECT' | 'INSERT' | 'UPDATE' | 'DELETE' | 'CREATE' | 'TABLE' | 'ROW';
securable
    : 'ACCOUNT'
    | each=('ALL' | 'FUTURE') grantWord+ 'IN' within=('DATABASE' | 'SCHEMA') name
    | grantWord*? name signature?
    ;
grantee : what=('ROLE' | 'USER' | 'SHARE')? name;

// Changes

dml
    : 'INSERT' overwrite='OVERWRITE'? 'INTO' name columnList? query                            # insert
    | 'INSERT' overwrite='OVERWRITE'? ('ALL' insertTarget+ | how=('ALL' | 'FIRST') insertWhen+ ('ELSE' insertTarget+)?)
        query                                                                                  # multiTableInsert
    | 'UPDATE' name alias? 'SET' setClauses ('FROM' relations)? ('WHERE' expression)?          # update
    | 'DELETE' 'FROM' name alias? ('USING' relations)? ('WHERE' expression)?                   # delete
    | 'MERGE' 'INTO' name alias? 'USING' source 'ON' expression mergeClause+                   # merge
    | 'TRUNCATE' ('DYNAMIC'? 'TABLE')? ifExists? name                                          # truncate
    ;
insertWhen : 'WHEN' expression 'THEN' insertTarget+;
insertTarget : 'INTO' name columnList? ('VALUES' '(' expressions ')')?;
setClauses : setClause (',' setClause)*;
setClause : name '=' expression;
mergeClause
    : 'WHEN' 'MATCHED' ('AND' condition=expression)? 'THEN' 'UPDATE' ('SET' setClauses | 'ALL' 'BY' 'NAME') # whenUpdate
    | 'WHEN' 'MATCHED' ('AND' condition=expression)? 'THEN' 'DELETE'                           # whenDelete
    | 'WHEN' 'NOT' 'MATCHED' ('AND' condition=expression)? 'THEN' 'INSERT'
        (('(' name (',' name)* ')')? 'VALUES' '(' expressions ')' | 'ALL' 'BY' 'NAME')         # whenInsert
    ;

// Files

transfer
    : 'COPY' 'INTO' name columnList? ('FROM' (location | '(' query ')'))? optionList?          # copyIntoTable
    | 'COPY' 'INTO' location 'FROM' (name | '(' query ')') optionList?                         # copyIntoLocation
    | ('LIST' | 'LS') location optionList?                                                     # listFiles
    | ('REMOVE' | 'RM') location optionList?                                                   # remove
    | 'PUT' file=(FILE_URL | STRING) location optionList?                                      # put
    ;
location : STAGE_PATH | STRING;

// Scripting

block : ('DECLARE' (declaration ';')+)? 'BEGIN' steps ('EXCEPTION' handler+)? 'END';
handler : 'WHEN' identifier ('OR' identifier)* ('EXIT' | resumes='CONTINUE')? 'THEN' steps;
declaration
    : identifier 'CURSOR' 'FOR' (query | identifier)                                           # cursorDeclaration
    | identifier 'RESULTSET' ((':=' | 'DEFAULT') assigned)?                                    # resultSetDeclaration
    | identifier 'EXCEPTION' ('(' integer ',' string ')')?                                     # exceptionDeclaration
    | identifier type? ((':=' | 'DEFAULT') assigned)?                                          # variableDeclaration
    ;
assigned : expression | '(' statement ')';
steps : (step ';')+;
step
    : statement ('->>' statement)*                                                             # sqlStep
    | 'LET' declaration                                                                        # letStep
    | identifier ':=' assigned                                                                 # assignStep
    | 'IF' branch ('ELSEIF' branch)* ('ELSE' steps)? 'END' 'IF'                                # ifStep
    | 'CASE' expression? ('WHEN' branch)+ ('ELSE' steps)? 'END' 'CASE'?                        # caseStep
    | 'LOOP' steps 'END' 'LOOP' identifier?                                                    # loopStep
    | 'WHILE' entry=expression ('DO' | 'LOOP') steps 'END' ('WHILE' | 'LOOP') identifier?      # loopStep
    | 'REPEAT' steps 'UNTIL' last=expression 'END' 'REPEAT' identifier?                        # loopStep
    | 'FOR' identifier 'IN' reverse='REVERSE'? expression 'TO' expression
        ('DO' | 'LOOP') steps 'END' ('FOR' | 'LOOP') identifier?                               # countStep
    | 'FOR' identifier 'IN' (rows=identifier | '(' query ')')
        ('DO' | 'LOOP') steps 'END' ('FOR' | 'LOOP') label=identifier?                         # eachStep
    | ('BREAK' | 'EXIT' | 'CONTINUE' | 'ITERATE') identifier?                                  # jumpStep
    | 'RETURN' 'TABLE' '(' (identifier | 'RESULTSET_FROM_CURSOR' '(' identifier ')') ')'       # returnTableStep
    | 'RETURN' assigned?                                                                       # returnStep
    | 'RAISE' identifier?                                                                      # raiseStep
    | 'OPEN' identifier ('USING' '(' expressions ')')?                                         # openStep
    | 'FETCH' identifier into                                                                  # fetchStep
    | 'CLOSE' identifier                                                                       # closeStep
    | 'NULL'                                                                                   # nullStep
    ;
branch : expression 'THEN' steps;
into : 'INTO' ':'? identifier (',' ':'? identifier)*;

// Queries

query : ('WITH' commonTable (',' commonTable)* ','?)? term orderBy? limits?;
commonTable : 'RECURSIVE'? identifier columnList? 'AS'? '(' query ')';
term
    : select                                                                                   # selectTerm
    | values                                                                                   # valuesTerm
    | '(' query ')'                                                                            # nestedTerm
    | term op='INTERSECT' (all='ALL' | 'DISTINCT')? term                                       # setTerm
    | term op=('UNION' | 'EXCEPT' | 'MINUS') (all='ALL' | 'DISTINCT')? ('BY' byName='NAME')? term # setTerm
    ;
orderBy : 'ORDER' 'BY' (all='ALL' direction | ordering (',' ordering)*);
ordering : expression direction;
direction : ('ASC' | descending='DESC')? ('NULLS' nulls=('FIRST' | 'LAST'))?;
limits
    : 'LIMIT' count=value ('OFFSET' skip=value)?
    | 'OFFSET' skip=value ('ROW' | 'ROWS')? (fetch | 'LIMIT' count=value)?
    | fetch
    ;
fetch : 'FETCH' ('FIRST' | 'NEXT')? count=value ('ROW' | 'ROWS')? 'ONLY'?;
values : 'VALUES' row (',' row)*;
row : '(' cell (',' cell)* ')';
// A constant costs one node here and four as an expression, which tells in a long INSERT.
cell : literal=(NUMBER | STRING | 'NULL' | 'TRUE' | 'FALSE') | expression;

select
    : 'SELECT' ('ALL' | distinct='DISTINCT')? ('TOP' top=NUMBER)? item (',' item)* ','? into?
        ('FROM' relations)?
        ('WHERE' where=expression)?
        ('GROUP' 'BY' (groupAll='ALL' | grouping (',' grouping)*))?
        ('HAVING' having=expression)?
        ('QUALIFY' qualify=expression)?
    ;
item : star | expression alias?;
star
    : (name '.')? '*' ('ILIKE' string)? ('EXCLUDE' (identifier | columnList))?
        ('REPLACE' '(' replaced+=renaming (',' replaced+=renaming)* ')')?
        ('RENAME' (renamed+=renaming | '(' renamed+=renaming (',' renamed+=renaming)* ')'))?
    ;
renaming : expression alias;
grouping
    : how=('ROLLUP' | 'CUBE') '(' expressions ')'
    | 'GROUPING' how='SETS' '(' grouping (',' grouping)* ')'
    | '(' ')'
    | expression
    ;

relations : relation (',' relation)*;
relation : source join*;
join
    : natural='NATURAL'? ('INNER' | 'CROSS' | side=('LEFT' | 'RIGHT' | 'FULL') 'OUTER'?)? 'DIRECTED'? 'JOIN' source
        ('ON' on=expression | 'USING' columnList)?
    | 'ASOF' 'JOIN' source 'MATCH_CONDITION' '(' nearest=expression ')' ('ON' on=expression | 'USING' columnList)?
    ;
source : origin tableAlias? reshaping*;
origin
    : lateral='LATERAL'? '(' query ')'                                                         # derivedOrigin
    | bracketed                                                                                # nestedOrigin
    | values                                                                                   # valuesOrigin
    | 'TABLE' '(' (text=(STRING | VARIABLE) | placeholder) ')'                                 # literalOrigin
    // Before a table, since `LATERAL FLATTEN(v)` could also be one with an alias and a column list.
    | 'LATERAL' call                                                                           # callOrigin
    | name travel?                                                                             # tableOrigin
    | name 'CHANGES' '(' 'INFORMATION' '=>' what=anyWord ')' travel? until?                    # changesOrigin
    | ('LATERAL'? 'TABLE' '(' call ')' | call)                                                 # callOrigin
    | location ('(' optionList ')')?                                                           # stagedOrigin
    | POSITIONAL                                                                               # chainedOrigin
    ;
// Not just any relation: after VALUES, `, ('a')` could then be a location, and telling takes the rest of the list.
bracketed : '(' (source join+ | name tableAlias? | '(' query ')' tableAlias | bracketed) ')';
travel : when=('AT' | 'BEFORE') '(' anyWord '=>' expression ')';
until : 'END' '(' anyWord '=>' expression ')';
tableAlias : alias columnList?;
reshaping
    : 'PIVOT' '(' call alias? 'FOR' name 'IN' '(' ('ANY' orderBy? | query | item (',' item)*) ')'
        ('DEFAULT' 'ON' 'NULL' '(' expression ')')? ')' tableAlias?                            # pivot
    | 'UNPIVOT' ((include='INCLUDE' | 'EXCLUDE') 'NULLS')?
        '(' identifier 'FOR' identifier 'IN' '(' item (',' item)* ')' ')' tableAlias?          # unpivot
    | ('SAMPLE' | 'TABLESAMPLE') ('ROW' | plainWord)? '(' amount=NUMBER rows='ROWS'? ')'
        (('SEED' | 'REPEATABLE') '(' seed=NUMBER ')')?                                         # sample
    ;

// Expressions

expressions : expression (',' expression)*;
expression
    : value                                                                                    # plain
    | expression predicate                                                                     # tested
    | 'NOT' expression                                                                         # negated
    | expression op='AND' expression                                                           # logical
    | expression op='OR' expression                                                            # logical
    ;
predicate
    : comparison quantifier=('ANY' | 'SOME' | 'ALL') '(' query ')'                             # quantified
    | comparison value                                                                         # compared
    | not='NOT'? 'BETWEEN' value 'AND' value                                                   # between
    | not='NOT'? 'IN' '(' (query | expressions) ')'                                            # in
    | not='NOT'? op=('LIKE' | 'ILIKE' | 'RLIKE' | 'REGEXP')
        (quantifier=('ANY' | 'ALL') '(' (query | expressions) ')' | value) ('ESCAPE' string)?  # match
    | 'IS' not='NOT'? (what=('NULL' | 'TRUE' | 'FALSE') | 'DISTINCT' 'FROM' value)             # is
    ;
comparison : '=' | '==' | '<>' | '!=' | '<' | '<=' | '>' | '>=';
value
    : primary                                                                                  # atom
    | value '::' type                                                                          # shortCast
    | value (':' first=anyWord | '[' expression ']') ('.' keys+=anyWord)*                      # path
    | op=('-' | '+') value                                                                     # signed
    | value op=('*' | '/' | '%') value                                                         # arithmetic
    | value op=('+' | '-') value                                                               # arithmetic
    | value '||' value                                                                         # concatenation
    ;
primary
    : (NUMBER | STRING | DOLLAR_STRING | HEX_STRING | VARIABLE | 'NULL' | 'TRUE' | 'FALSE' | 'DEFAULT') # constant
    | placeholder                                                                              # bindParameter
    | 'INTERVAL' STRING unit?                                                                  # interval
    | plainWord STRING                                                                         # typedText
    | 'CASE' subject=expression? ('WHEN' branches+=expression 'THEN' branches+=expression)+
        ('ELSE' otherwise=expression)? 'END'                                                   # choice
    | how=('CAST' | 'TRY_CAST') '(' expression 'AS' type ')'                                   # cast
    | 'EXTRACT' '(' (identifier | string) 'FROM' expression ')'                                # extract
    | 'POSITION' '(' value 'IN' value ')'                                                      # position
    | 'SUBSTRING' '(' value 'FROM' value ('FOR' value)? ')'                                    # substring
    | 'EXISTS' '(' query ')'                                                                   # exists
    | '(' query ')'                                                                            # subquery
    | '(' expressions ')'                                                                      # parenthesized
    | '[' expressions? ']'                                                                     # array
    | '{' (star | string ':' expression (',' string ':' expression)*)? '}'                     # object
    | (name '.')? POSITIONAL                                                                   # positional
    | name                                                                                     # reference
    | call ('WITHIN' 'GROUP' '(' orderBy ')')?
        (('FROM' end=('FIRST' | 'LAST'))? nullTreatment? 'OVER' window)?                       # invocation
    ;
unit
    : 'YEAR' | 'YEARS' | 'QUARTER' | 'MONTH' | 'MONTHS' | 'WEEK' | 'WEEKS' | 'DAY' | 'DAYS' | 'HOUR' | 'HOURS'
    | 'MINUTE' | 'MINUTES' | 'SECOND' | 'SECONDS' | 'MILLISECOND' | 'MILLISECONDS' | 'MICROSECOND' | 'MICROSECONDS'
    | 'NANOSECOND' | 'NANOSECONDS' | 'QUARTERS'
    ;
call
    : (name | keyword=('INSERT' | 'LIKE' | 'ILIKE' | 'RLIKE' | 'REGEXP'))
        '(' (('ALL' | distinct='DISTINCT')? argument (',' argument)* nullTreatment? | select)? ')'
    ;
argument
    : star
    | (parameter | '(' parameter (',' parameter)* ')') '->' expression
    | (anyWord '=>')? expression
    ;
parameter : identifier type?;
nullTreatment : (ignore='IGNORE' | 'RESPECT') 'NULLS';
window
    : '(' ('PARTITION' 'BY' expressions)? orderBy? (over=('ROWS' | 'RANGE') (bound | 'BETWEEN' bound 'AND' bound))? ')'
    ;
bound : 'CURRENT' 'ROW' | ('UNBOUNDED' | NUMBER | 'INTERVAL' STRING unit?) side=('PRECEDING' | 'FOLLOWING');

type
    : plainWord second=('PRECISION' | 'VARYING')? ('(' NUMBER (',' NUMBER)? ')')? zone?
    ;
zone : ('WITH' 'LOCAL'? | 'WITHOUT') 'TIME' 'ZONE';

// Words

string : STRING | DOLLAR_STRING;
integer : minus='-'? NUMBER;
placeholder : '?' | ':' NUMBER | ':' identifier ('.' identifier)?;
name : 'IDENTIFIER' '(' (text=(STRING | VARIABLE) | placeholder) ')' | identifier (('.' | '..') part)*;
part : anyWord;
alias : 'AS' identifier | plainWord | QUOTED;
columnList : '(' identifiers ')';
identifiers : identifier (',' identifier)*;
identifier : plainWord | clauseWord | QUOTED;
anyWord : plainWord | clauseWord | reservedWord | QUOTED;

// Any name or alias.
plainWord
    : WORD
    | 'ACCOUNTS' | 'FUTURE' | 'GRANT' | 'MATERIALIZED' | 'OF' | 'OPTION' | 'PRIVILEGES' | 'REVOKE' | 'ROLES' | 'SECONDARY' | 'SHARE'
    | 'ACCESS' | 'ACCOUNT' | 'ACTION' | 'ADD' | 'ASC' | 'AT' | 'AUTOINCREMENT' | 'BACKFILL' | 'BEFORE' | 'BEGIN'
    | 'MICROSECOND' | 'MICROSECONDS' | 'MILLISECOND' | 'MILLISECONDS' | 'NANOSECOND' | 'NANOSECONDS' | 'QUARTERS'
    | 'CLONE' | 'DEFINE' | 'DIRECTED' | 'REPEATABLE' | 'SEED' | 'TEMPLATE' | 'UNDROP'
    | 'CALLED' | 'CASCADE' | 'CLUSTER' | 'CLUSTERING' | 'COLUMNS' | 'COMMENT' | 'COMMIT' | 'COPY' | 'CUBE' | 'DATA'
    | 'DATABASE' | 'DAY' | 'DAYS' | 'DEFERRABLE' | 'DESC' | 'DESCRIBE' | 'DISABLE' | 'DYNAMIC' | 'ENABLE' | 'END'
    | 'ENFORCED' | 'ESCAPE' | 'EXCLUDE' | 'EXPLAIN' | 'EXTRACT' | 'FILE' | 'FIRST' | 'FOLLOWING' | 'FOREIGN'
    | 'FORMAT' | 'FROZEN' | 'FUNCTION' | 'GLOBAL' | 'GRANTS' | 'GROUPING' | 'HEADER' | 'HISTORY' | 'HOUR' | 'HOURS'
    | 'IDENTIFIER' | 'IDENTITY' | 'IF' | 'IGNORE' | 'IMMUTABLE' | 'INCLUDE' | 'INCREMENT' | 'INPUT' | 'INTERVAL'
    | 'KEY' | 'LANGUAGE' | 'LAST' | 'LINEAR' | 'LIST' | 'LOCAL' | 'LS' | 'MANAGED' | 'MATCHED' | 'MEMOIZABLE'
    | 'MERGE' | 'MINUTE' | 'MINUTES' | 'MODIFY' | 'MONTH' | 'MONTHS' | 'NAME' | 'NEXT' | 'NO' | 'NOORDER' | 'NORELY'
    | 'NOVALIDATE' | 'NULLS' | 'ONLY' | 'OPTIMIZATION' | 'OVER' | 'OVERWRITE' | 'PARTITION' | 'PIVOT' | 'POSITION'
    | 'PRECEDING' | 'PRECISION' | 'PRIMARY' | 'PUT' | 'QUARTER' | 'RANGE' | 'RECLUSTER' | 'RECURSIVE' | 'REFERENCES'
    | 'REFRESH' | 'RELY' | 'REMOVE' | 'RENAME' | 'REPLACE' | 'REQUIRE' | 'RESPECT' | 'RESTRICT' | 'RESUME' | 'RETURNS'
    | 'RM' | 'ROLE' | 'ROLLBACK' | 'ROLLUP' | 'SCHEMA' | 'SEARCH' | 'SECOND' | 'SECONDS' | 'SECURE' | 'SEQUENCE'
    | 'SESSION' | 'SETS' | 'SHOW' | 'STAGE' | 'START' | 'STARTS' | 'STRICT' | 'SUBSTRING' | 'SUSPEND' | 'SUSPENDED'
    | 'SWAP' | 'TAG' | 'TAGS' | 'TEMP' | 'TEMPORARY' | 'TERSE' | 'TIME' | 'TOP' | 'TRANSACTION' | 'TRANSIENT'
    | 'TRUNCATE' | 'TYPE' | 'UNBOUNDED' | 'UNPIVOT' | 'UNSET' | 'USE' | 'USER' | 'VALIDATE' | 'VARYING' | 'VERIFY'
    | 'BREAK' | 'CALL' | 'CHANGES' | 'CLOSE' | 'CONTINUE' | 'CURSOR' | 'DECLARE' | 'DO' | 'ELSEIF' | 'EXCEPTION'
    | 'EXECUTE' | 'EXIT' | 'IMMEDIATE' | 'INFORMATION' | 'ITERATE' | 'LET' | 'LOOP' | 'OPEN' | 'PROCEDURE' | 'RAISE'
    | 'AFTER' | 'ALERT' | 'AWAIT' | 'CONDITION' | 'INTEGRATION' | 'NOTIFICATION' | 'RETRY' | 'TASK'
    | 'REPEAT' | 'RESULTSET' | 'RESULTSET_FROM_CURSOR' | 'RETURN' | 'REVERSE' | 'STREAM' | 'UNTIL' | 'WHILE'
    | 'VIEW' | 'VOLATILE' | 'WAREHOUSE' | 'WEEK' | 'WEEKS' | 'WITHIN' | 'WITHOUT' | 'WORK' | 'YEAR' | 'YEARS' | 'ZONE'
    ;

// Any name, but an alias only after AS.
clauseWord
    : 'CAST' | 'CROSS' | 'DEFAULT' | 'EXCEPT' | 'FETCH' | 'FULL' | 'INNER' | 'JOIN' | 'LATERAL' | 'LEFT' | 'LIMIT'
    | 'NATURAL' | 'OFFSET' | 'OUTER' | 'RIGHT' | 'ROW' | 'ROWS' | 'SAMPLE' | 'TRY_CAST' | 'USING'
    | 'ASOF' | 'MATCH_CONDITION'
    ;

// A name only after a dot or a colon.
reservedWord
    : 'ALL' | 'ALTER' | 'AND' | 'ANY' | 'AS' | 'BETWEEN' | 'BY' | 'CASE' | 'COLUMN' | 'CONSTRAINT' | 'CREATE'
    | 'CURRENT' | 'DELETE' | 'DISTINCT' | 'DROP' | 'ELSE' | 'EXISTS' | 'FALSE' | 'FOR' | 'FROM' | 'GROUP' | 'HAVING'
    | 'ILIKE' | 'IN' | 'INSERT' | 'INTERSECT' | 'INTO' | 'IS' | 'LIKE' | 'MINUS' | 'NOT' | 'NULL' | 'ON' | 'OR'
    | 'ORDER' | 'QUALIFY' | 'REGEXP' | 'RLIKE' | 'SELECT' | 'SET' | 'SOME' | 'TABLE' | 'TABLESAMPLE' | 'THEN' | 'TO'
    | 'TRUE' | 'UNION' | 'UNIQUE' | 'UPDATE' | 'VALUES' | 'WHEN' | 'WHERE' | 'WITH'
    ;

WORD : [\p{L}_] [\p{L}\p{Nd}_$]*;
QUOTED : '"' (~'"' | '""')* '"';
STRING : '\'' (~['\\] | '\\' . | '\'\'')* '\'';
DOLLAR_STRING : '$$' .*? '$$';
HEX_STRING : 'X\'' ~'\''* '\'';
NUMBER : ([0-9]+ ('.' [0-9]*)? | '.' [0-9]+) ('E' [+-]? [0-9]+)?;
POSITIONAL : '$' [0-9]+;
VARIABLE : '$' WORD;
STAGE_PATH : '@' (QUOTED | ~[ \t\r\n;(),'"])+;
FILE_URL : 'FILE://' ~[ \t\r\n;]+;

LINE_COMMENT : ('--' | '//') ~[\n]* -> skip;
BLOCK_COMMENT : '/*' .*? '*/' -> skip;
SPACE : [\p{White_Space}\uFEFF]+ -> skip;
// These give the parser something to point at, so that the lexer never fails.
OPEN_COMMENT : '/*';
STRAY : .;
