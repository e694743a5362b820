# Prints the table of docs/limits.md from common/limits.h.
BEGIN { print "\n| Of | Limit | Value | Bounds |\n|---|---|---|---|" }
/^ *\/\/ / { heading = $0; sub(/^ *\/\/ /, "", heading) }
/^(    |#define )[A-Z_]+ / && !/^ *[KM]IB |"/ {
    line = $0
    sub(/^(    |#define )/, "", line)
    cut = index(line "//", "//")
    name = value = substr(line, 1, cut - 1)
    sub(/ .*/, "", name)
    gsub(/^[A-Z_]+ (= )?|,? *$|LL|[()]/, "", value)
    sub(/^1 << /, "2^", value)
    gsub(/ \* /, " × ", value)
    sub(/^[KM]IB$/, "1 × &", value)
    sub(/ × KIB/, name ~ /BYTES/ ? " KiB" : " × 1024", value)
    sub(/ × MIB/, name ~ /BYTES/ ? " MiB" : " × 2^20", value)
    print "| " heading " | `" name "` | " value " | " substr(line, cut + 3) " |"
    heading = ""
}
