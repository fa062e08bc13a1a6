# Untried: this file has not been run. See docs/operating/serving.md.
services:
  magi:
    build: .
    env_file: .env
    environment: # over whatever .env says for a run outside the container
      MAGI_HOME: /data
      MAGI_HOST: 0.0.0.0
      MAGI_PORT: "3000"
    ports:
      - "127.0.0.1:3000:3000"
    volumes:
      - data:/data
    init: true
    restart: unless-stopped
    stop_grace_period: 35s # longer than MAGI_DRAIN_SECONDS
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  data:
