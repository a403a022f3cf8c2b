#!/usr/bin/env bash
# Generates the stubs and builds ./player, with Debian's Go and gRPC packages. It downloads nothing.
set -euo pipefail
cd "$(dirname "$0")"

mkdir -p build/src
protoc -I ../../proto --go_out=build/src --go-grpc_out=build/src ../../proto/referee/v1/*.proto
GO111MODULE=off GOPATH="$PWD/build:/usr/share/gocode" CGO_ENABLED=0 go build -trimpath -o player player.go
