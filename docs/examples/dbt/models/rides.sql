{{ config(materialized='incremental', unique_key='scan_id') }}

select scans.scan_id, scans.lift, lifts.area, scans.scanned_at, scans.skiers
from {{ ref('scans') }} as scans
left join {{ ref('lifts') }} as lifts on lifts.lift = scans.lift
{% if is_incremental() %}
where scans.scanned_at >= (select max(scanned_at) from {{ this }})
{% endif %}
