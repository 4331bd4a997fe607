name: resort
profile: firn

flags:
  send_anonymous_usage_stats: false

models:
  resort:
    +persist_docs: {relation: true, columns: true}
    +snowflake_warehouse: COMPUTE_WH
