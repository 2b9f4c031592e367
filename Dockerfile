# One image is both the launcher (`IMAGE convert …`) and Beam's worker; see docs/cloud.md.
FROM apache/beam_python3.11_sdk:2.78.0 AS beam
FROM python:3.11.7-slim-bookworm

# PyPI's torch for Linux brings gigabytes of CUDA, so it comes from PyTorch's CPU builds.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
ARG EXTRAS=models,aws,gcp,dask
ENV VIRTUAL_ENV=/opt/venv \
    PATH=/opt/venv/bin:$PATH \
    PIP_NO_CACHE_DIR=1 \
    RUN_PYTHON_SDK_IN_DEFAULT_ENVIRONMENT=1

COPY --from=beam /opt/apache/beam /opt/apache/beam
WORKDIR /usr/src/prodrop
COPY . .
RUN python -m venv "$VIRTUAL_ENV" \
 && "$VIRTUAL_ENV/bin/pip" install -c constraints.txt --no-deps ${TORCH_INDEX:+--index-url "$TORCH_INDEX"} torch \
 && "$VIRTUAL_ENV/bin/pip" install -c constraints.txt ".[$EXTRAS]" \
 && install deploy/entrypoint "$VIRTUAL_ENV/bin/entrypoint"

RUN useradd --create-home --uid 10001 prodrop
USER 10001
WORKDIR /home/prodrop
ENTRYPOINT ["entrypoint"]
CMD ["convert"]
