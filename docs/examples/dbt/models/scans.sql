{{ config(materialized='view') }}

select scan_id, initcap(lift) as lift, scanned_at, skiers
from {{ ref('gate_scans') }}
where skiers > 0
