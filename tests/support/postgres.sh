#!/bin/bash
# Runs Debian's PostgreSQL until its caller ends, with its data and its only socket in the folder $1.
# The database `postgres` is open to `admin`, a superuser, and to any role that a test makes.
set -euo pipefail
folder=$1
programs=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -1)
as=(setpriv --pdeathsig QUIT)
if ((EUID == 0)); then
    chown nobody "$folder"
    as+=(--reuid nobody --regid nogroup --clear-groups)
fi
cd "$folder"
exec >>log 2>&1
[[ -d data ]] || "${as[@]}" "$programs/initdb" --no-sync --no-locale -E UTF8 -A trust -U admin data
exec "${as[@]}" "$programs/postgres" -D data -k "$folder" -p 5432 -c listen_addresses= \
    -c fsync=off -c shared_buffers=16MB
