{{ config(materialized='table') }}

select * from values ('Summit', 'east'), ('Meadow', 'east'), ('Birch', 'west') as lifts (lift, area)
