# Cuts PTX files into their kernels, functions and variables, and prints each as a row of
# txs_embedded, on one line. The head that the files share is the row named "".
#
# The driver's compiler inlines nothing, so the host pastes each function in. For that a function
# becomes a block, a call becomes the line "#name", and their parameters become 32-bit registers.
#
# Text that repeats within a piece is replaced by a reference back, as assemble.h describes.

function emit(line)
{
    text = text line "\n"
}

function common_length(earlier, here,    count)
{
    count = 0
    while (earlier && count < 44 && here + count <= length(text) &&
           substr(text, earlier + count, 1) == substr(text, here + count, 1))
        count++
    return here - earlier < 255 * 255 ? count : 0
}

function reference(count, distance, before)
{
    if (distance == before)
        return sprintf("\\%o", 125 + count)
    if (distance < 255)
        return sprintf("\\%o\\%03o", 167 + count, 1 + distance)
    return sprintf("\\%o\\%03o\\%03o", 209 + count, 1 + int(distance / 255), 1 + distance % 255)
}

# The candidates are the last places of the next 4, 8, 12 and 16 characters. The distance before is
# preferred to them: it costs no digit, and mostly holds again after the next register's number.
function print_packed(    at, last, key, before, distance, count, longer, literal)
{
    for (at = 1; at <= length(text);) {
        distance = before
        count = before ? common_length(at - before, at) : 0
        longer = 0
        for (key = 4; key <= 16 && longer >= key - 4; key += 4) {
            longer = common_length(last[substr(text, at, key)], at)
            if (longer > count + (distance == before ? 5 : 0)) {
                count = longer
                distance = at - last[substr(text, at, key)]
            }
        }
        if (count >= 3 && name != "") {
            printf "%s", reference(count, distance, before)
            before = distance
        } else {
            count = 1
            literal = substr(text, at, 1)
            printf "%s", literal == "\n" ? "\\n" : literal ~ /["\\]/ ? "\\" literal : literal
        }
        for (; count > 0; count--) {
            for (key = 4; key <= 16; key += 4)
                last[substr(text, at, key)] = at
            at++
        }
    }
}

function finish()
{
    # NVRTC 12.0 leaves the unused constants of nv::target in every file.
    if (name != "offers" && name !~ /2nv6target/) {
        printf "{\"%s\", \"", name
        print_packed()
        print "\"},"
    }
    name = text = kind = ""
    defined = 0
}

# The prefix of a parameter's registers, which is the same in the caller and in the function.
function registers_of(parameter)
{
    if (parameter ~ /retval/)
        return "%v"
    gsub(/[^0-9]/, "", parameter)
    return "%a" parameter "_"
}

function declare(line,    words, count, bytes)
{
    count = split(line, words, /[][ ;]+/)
    bytes = line ~ /\[/ ? words[--count] : substr(words[2], 3) / 8
    emit(".reg .b32 " registers_of(words[count - 1]) "<" int((bytes + 3) / 4) ">;")
}

# Between a value of that type and a parameter's bytes from that offset.
function move(is_load, type, value, prefix, offset,    bits, word, whole)
{
    bits = substr(type, 2) + 0
    word = prefix int(offset / 4)
    whole = type ~ /^s/ ? "s" : "u"
    if (bits == 64)
        word = "{" word "," prefix (offset / 4 + 1) "}"
    if (bits < 32 && is_load)
        emit("{.reg .b32 t;shr.b32 t," word "," offset % 4 * 8 ";cvt." whole bits ".u32 " value ",t;}")
    else if (bits < 32)
        emit("{.reg .b32 t;cvt.u32.u" bits " t," value ";bfi.b32 " word ",t," word "," offset % 4 * 8 "," bits ";}")
    else if (bits == 32 && value ~ /^%rd/)
        emit(is_load ? "cvt." whole "64." whole "32 " value "," word ";" : "cvt.u32.u64 " word "," value ";")
    else if (bits == 64 && value !~ /^%/)
        emit("{.reg .b64 t;mov.b64 t," value ";mov.b64 " word ",t;}")
    else
        emit("mov.b" bits " " (is_load ? value "," word : word "," value) ";")
}

function access(line,    type, place, values, count, i)
{
    type = $1
    sub(/.*\./, "", type)
    match(line, /\[.*\]/)
    split(substr(line, RSTART + 1, RLENGTH - 2), place, "+")
    sub(/^[^ ]* /, "", line)
    gsub(/,?\[.*\],?|[{}; ]/, "", line)
    count = split(line, values, ",")
    for (i = 1; i <= count; i++)
        move($1 ~ /^ld/, type, values[i], registers_of(place[1]), place[2] + (i - 1) * substr(type, 2) / 8)
}

{
    sub(/\/\/.*/, "")
    gsub(/[ \t]+/, " ")
    gsub(/^ | $/, "")
    gsub(/, /, ",")
    gsub(/[A-Za-z0-9_$]+_param_/, "param_")
    while (match($0, /Lj7770[0-9][0-9]E/))
        $0 = substr($0, 1, RSTART + 1) "?" substr($0, RSTART + 6)
    if (/^\.maxntid 1,1,1/) next
    if (/^\.minnctapersm 7770/)
        $0 = ".maxnreg ?" substr($2, 5)
    if (!/^\.visible \.entry/)
        sub(/^\.(visible|weak) /, "")
}

$0 == "" || $0 == ".reg .b32 param_reg;" { next }

name == "" && /^\.(func|extern|visible|global|const|shared)/ {
    name = $0
    sub(/^[^(]*\.func \([^)]*\)/, "", name)
    sub(/ ?[[(=;].*/, "", name)
    sub(/.* /, "", name)
    kind = /\.func / ? "function" : /\.entry / ? "kernel" : "variable"
}

/^call/ || call != "" {
    call = call $0 " "
    if (/;$/) {
        sub(/^[^ ]* (\([^)]*\), ?)?/, "", call)
        sub(/[,;].*/, "", call)
        emit("#" call)
        call = ""
    }
    next
}

{
    opened = gsub(/[{]/, "{")
    defined += opened
    depth += opened - gsub(/[}]/, "}")

    if (kind == "function" && !defined) {
        # A function's head is not needed, and neither is its declaration.
        if (/;$/)
            name = kind = ""
        next
    } else if (defined && /^\.param /) {
        declare($0)
    } else if (/^(ld|st)\.param.*\[(param[0-9]|retval|func_retval)/ || kind == "function" && /^ld\.param.*\[param_/) {
        access($0)
    } else if (kind == "function" && /param_/) {
        print name " takes the address of an argument: index it by constants" >"/dev/stderr"
        exit 1
    } else if (kind == "function" && depth == 0) {
        if (!sub(/bra \$end;\n$/, "", text) || text ~ /\$end/)
            emit("$end:")
        emit($0)
    } else {
        if (kind == "function")
            sub(/^ret;/, "bra $end;")
        emit($0)
    }
}

/^\.address_size/ || depth == 0 && name != "" && (/;$/ || defined) { finish() }
