# Untried: this image has not been built. See docs/operating/serving.md.
FROM python:3.12-slim

# The embedded model's runtime links against OpenMP.
RUN apt-get update \
    && apt-get install -y --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/*

COPY . /src
RUN pip install --no-cache-dir '/src[postgres]' \
    && useradd --uid 10001 --no-create-home --home-dir /data magi \
    && install -d -o magi -m 700 /data

USER 10001
WORKDIR /data
VOLUME /data
ENV MAGI_HOME=/data XDG_CACHE_HOME=/data/cache MAGI_HOST=0.0.0.0 MAGI_PORT=3000
EXPOSE 3000

# The first start may have to download the embedded model.
HEALTHCHECK --start-period=30m --interval=30s --timeout=10s CMD \
    python -c "import os, urllib.request as web; web.urlopen('http://127.0.0.1:%s/healthz' % os.environ['MAGI_PORT'])"

ENTRYPOINT ["magi"]
CMD ["serve"]
