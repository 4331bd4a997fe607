select * from {{ ref('area_traffic') }} where best_lift_day > skiers
