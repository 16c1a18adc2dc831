# Everything that a class needs: Go, JupyterLab, gopls and edmlab, already compiled.
FROM golang:1.26-trixie

RUN apt-get update \
 && apt-get install -y --no-install-recommends python3-venv \
 && rm -rf /var/lib/apt/lists/* \
 && python3 -m venv /opt/jupyter \
 && /opt/jupyter/bin/pip install --no-cache-dir 'jupyterlab>=4,<5' \
 && useradd --create-home --shell /bin/bash student

USER student
ENV GOPATH=/home/student/go GOTOOLCHAIN=auto
ENV PATH=/home/student/go/bin:/opt/jupyter/bin:$PATH
RUN go install golang.org/x/tools/gopls@latest

COPY --chown=student . /home/student/source
WORKDIR /home/student
# One run fills Go's caches, so that a student's first cell does not wait for the library to compile.
RUN go install -C source . \
 && edmlab install \
 && edmlab init course \
 && edmlab run --out first-run \
 && rm -r first-run
