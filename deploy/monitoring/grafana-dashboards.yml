apiVersion: 1
providers:
  - name: Redoubt
    type: file
    options:
      path: /etc/grafana/dashboards
