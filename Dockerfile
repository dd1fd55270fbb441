FROM python:3.11-slim-bookworm

# Tesseract reads scanned pages. Without the fonts, a PDF shows boxes for most scripts.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        tesseract-ocr fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji \
    && rm -rf /var/lib/apt/lists/*

# The pinned libraries come first, so that a change to the code does not install them again.
WORKDIR /source
COPY requirements.txt ./
RUN pip install --no-cache-dir --requirement requirements.txt
COPY pyproject.toml README.md ./
COPY requirements requirements
COPY agent agent
COPY bot bot
COPY footnote footnote
RUN pip install --no-cache-dir --no-deps . \
    && useradd --uid 10001 --create-home footnote \
    && install --directory --owner footnote --mode 700 /state \
    && install --directory /data

# The embedding model is downloaded into the volume, so that it outlasts the container.
ENV FOOTNOTE_HOME=/state FOOTNOTE_DATA_DIR=/data HF_HOME=/state/models FOOTNOTE_LOG_FORMAT=json
USER 10001
WORKDIR /home/footnote
VOLUME /state

HEALTHCHECK --interval=30s --timeout=10s --start-period=90s CMD ["python", "-c", "import http.client, os; \
server = http.client.HTTPConnection('127.0.0.1', int(os.getenv('FOOTNOTE_METRICS_PORT') or 9464)); \
server.request('GET', '/health'); raise SystemExit(server.getresponse().status != 200)"]

ENTRYPOINT ["footnote"]
CMD ["serve"]
