{{ config(materialized='dynamic_table', target_lag=var('lag', '1 minute')) }}

select area, sum(skiers) as skiers, max(skiers) as best_lift_day
from {{ ref('daily_traffic') }}
group by area
