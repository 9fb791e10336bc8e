global:
  scrape_interval: 10s
  evaluation_interval: 10s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: redoubt
    scheme: https
    tls_config:
      ca_file: /credentials/ca.crt
    basic_auth:
      username: default
      password_file: /credentials/password
    static_configs:
      - targets: ["n1:9379", "n2:9379", "n3:9379"]
