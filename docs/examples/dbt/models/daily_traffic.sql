{{ config(materialized='dynamic_table', target_lag='DOWNSTREAM', refresh_mode='INCREMENTAL') }}

select area, lift, scanned_at::date as day, sum(skiers) as skiers
from {{ ref('rides') }}
group by all
