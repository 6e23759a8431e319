# The exporter beside a Microservices deployment in /u02.
#   OGG_GID="$(id -g oracle)" docker compose -f deploy/compose/exporter.yml up --build --detach
name: ogg-exporter

services:
  exporter:
    build: ../..
    restart: unless-stopped
    read_only: true
    # It keeps the image's user, who owns a new volume. The group lets it read the trails.
    group_add: ["${OGG_GID:?set it to the ID of a group that can read the trails}"]
    ports: ["10471:10471"]
    volumes:
      - ledger:/var/lib/ogg_exporter
      - /etc/ogg_exporter:/etc/ogg_exporter:ro
      # The checkpoints name GoldenGate's own path, so it must be the same on both sides.
      - /u02:/u02:ro

volumes:
  ledger:
