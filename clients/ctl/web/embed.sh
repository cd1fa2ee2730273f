#!/bin/sh
# embed.sh FILE...: prints the C source of the table in assets.h.
set -eu

echo '#include "clients/ctl/web/assets.h"'
echo 'const Asset ASSETS[] = {'
for file; do
    echo "{\"${file##*/}\", (const unsigned char[]){"
    od -An -v -tu1 "$file" | sed 's/[0-9]\{1,\}/&,/g'
    echo "}, $(wc -c <"$file")},"
done
echo '{0}};'
