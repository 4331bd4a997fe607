firn:
  target: local
  outputs:
    local:
      type: snowflake
      host: 127.0.0.1
      port: "{{ env_var('FIRN_PORT', '8080') | as_number }}"
      protocol: http
      account: firn
      user: "{{ env_var('FIRN_USER', 'ADMIN') }}"
      password: "{{ env_var('FIRN_PASSWORD') }}"
      database: FIRN
      schema: RESORT
      warehouse: COMPUTE_WH
      threads: 2
      # Keeps the connector from probing cloud metadata services.
      platform_detection_timeout_seconds: 0
