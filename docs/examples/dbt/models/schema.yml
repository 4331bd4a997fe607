models:
  - name: scans
    description: Gate scans that let somebody through, with the lift's name tidied.
    columns:
      - name: lift
        description: As the lifts table spells it.
        data_tests:
          - relationships:
              arguments: {to: ref('lifts'), field: lift}
  - name: rides
    description: Each scan with its area. A run adds only the new ones.
    columns:
      - name: scan_id
        description: Given by the gate.
        data_tests: [unique, not_null]
  - name: area_traffic
    description: Skiers by area, kept fresh between runs.
    columns:
      - name: area
        description: The side of the mountain.
        data_tests:
          - accepted_values:
              arguments: {values: [east, west]}
