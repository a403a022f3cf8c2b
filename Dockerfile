FROM python:3.13-slim

WORKDIR /src
COPY pyproject.toml README.md ./
COPY referee referee
RUN pip install --no-cache-dir '.[web,postgres,metrics,uvloop]'

RUN useradd --system --uid 10001 referee && install -d -o referee -m 700 /data
USER 10001
WORKDIR /data
VOLUME /data

# These addresses can be reached from outside, so the server is closed, and starts only with TLS or --insecure.
ENV REFEREE_DATA=/data REFEREE_LISTEN=0.0.0.0:50051 REFEREE_WEB=0.0.0.0:8080
EXPOSE 50051 8080
ENTRYPOINT ["referee"]
CMD ["serve"]
