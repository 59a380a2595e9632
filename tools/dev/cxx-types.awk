# Writes texsurf/types.hpp from the C headers: a scoped enum for each named set of constants, a
# descriptor for each struct that has a macro, and the calls that retain and release each object.

function short(name) {
    return substr(name, length("texsurf_") + 1)
}

function identifier(name) {
    name = tolower(name)
    if (name ~ /^[0-9]/)
        return "_" name
    return name ~ /^(auto|bool|char|default|double|float|int|long|short|signed|unsigned)$/ ? name "_" : name
}

# What all the names start with, up to an underscore.
function shared_prefix(names, count,    prefix, i) {
    prefix = names[1]
    do {
        sub(/[^_]*_?$/, "", prefix)
        for (i = 1; i <= count && index(names[i], prefix) == 1; i++)
            continue
    } while (i <= count)
    return prefix
}

function add_enum(type, body,    items, names, count, i, prefix) {
    count = split(body, items, ",")
    if (items[count] !~ /TEXSURF_/)
        count--
    for (i = 1; i <= count; i++) {
        match(items[i], /TEXSURF_[A-Z0-9_]*/)
        names[i] = substr(items[i], RSTART, RLENGTH)
    }
    prefix = length(shared_prefix(names, count))
    enums = enums "enum class " short(type) " : uint32_t {\n"
    for (i = 1; i <= count; i++)
        enums = enums "    " identifier(substr(names[i], prefix + 1)) " = " names[i] ",\n"
    enums = enums "};\ntemplate <> struct constants_of<" short(type) "> {\n" \
        "    using type = decltype(" names[1] ");\n};\n\n"
    is_enum[type] = 1
}

function add_descriptor(type, body,    fields, count, i, field, words, name) {
    name = short(type)
    descriptors = descriptors "struct " name " {\n    uint32_t struct_size = sizeof(" type ");\n"
    count = split(body, fields, ";")
    for (i = 2; i < count; i++) {
        field = fields[i]
        gsub(/^ +| +$/, "", field)
        split(field, words, " ")
        if (words[1] in is_enum && field !~ /\*/)
            sub(words[1], "choice<cxx::" short(words[1]) ">", field)
        if (field !~ /\(/)
            gsub(/,/, "{},", field)
        descriptors = descriptors "    " field "{};\n"
    }
    descriptors = descriptors "    TEXSURF_CXX_STANDS_FOR(" type ")\n};\n" \
        "TEXSURF_CXX_DESCRIPTOR(" name ", " type ");\n\n"
}

# The rest of the first statement that starts with the pattern, which `text` then starts after.
function take(pattern, closing,    body) {
    if (!match(text, pattern))
        return 0
    opening = substr(text, RSTART, RLENGTH)
    text = substr(text, RSTART + RLENGTH)
    taken = substr(text, 1, index(text, closing) - 1)
    match(opening, /texsurf_[a-z0-9_]*/)
    subject = substr(opening, RSTART, RLENGTH)
    return 1
}

{ whole = whole " " $0 }

END {
    while (start = index(whole, "/*")) {
        code = code substr(whole, 1, start - 1)
        whole = substr(whole, start + 2)
        whole = substr(whole, index(whole, "*/") + 2)
    }
    code = code whole
    gsub(/ +/, " ", code)

    # Statuses and rules come back in C's own struct, so they stay as they are.
    for (text = code; take("typedef uint32_t texsurf_[a-z_]*; enum [{]", "}");)
        if (subject != "texsurf_status" && subject != "texsurf_rule")
            add_enum(subject, taken)
    for (text = code; take("typedef struct texsurf_[a-z_]* [{]", "}");)
        if (index(code, "TEXSURF_STRUCT(" subject ","))
            add_descriptor(subject, taken)
    for (text = code; take("TEXSURF_API void texsurf_[a-z_]*_release[(]", ")");) {
        sub(/_release$/, "", subject)
        objects = objects "TEXSURF_CXX_OBJECT(" short(subject) ");\n"
        if (index(code, subject "_retain("))
            objects = objects "TEXSURF_CXX_SHARED(" short(subject) ")\n"
        if (index(code, subject "_release_after("))
            objects = objects "TEXSURF_CXX_ORDERED(" short(subject) ")\n"
    }
    printf "/* Part of texsurf.hpp, made from the C headers, which say what it all means. */\n\n"
    printf "%s%s%s", enums, descriptors, objects
}
