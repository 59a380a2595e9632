# Reads rules.def, the version scripts and then public headers, and prints what each function's
# comment lacks. comments.sh runs it.

function fail(name, what) {
    printf "FAIL: %s:%d: %s %s\n", FILENAME, FNR, name, what
    failed = 1
}

function check_result(name, text, is_void) {
    if (!is_void && text !~ /@return (@p |[^@])|Returns /)
        fail(name, "does not say what it returns")
}

# In a result, a word with a hyphen between backquotes is the id of a rule.
function check_rules(name, text,    id) {
    if (!sub(/.*@return/, "", text))
        return
    while (match(text, /`[a-z]+(-[a-z0-9]+)+`/)) {
        id = substr(text, RSTART + 1, RLENGTH - 2)
        text = substr(text, RSTART + RLENGTH)
        if (!(id in is_rule))
            fail(name, "names " id ", which is no rule")
    }
}

function check_exported(declaration,    name) {
    match(declaration, /texsurf_[a-z0-9_]*\(/)
    name = substr(declaration, RSTART, RLENGTH - 1)
    checked++
    if (comment !~ /^\/\*\* +[A-Z]/)
        return fail(name, "has no comment that says what it does")
    if (!index(comment, "@since " release[name] " "))
        fail(name, "lacks \"@since " release[name] "\"")
    check_result(name, comment, declaration ~ /^TEXSURF_API void [a-z]/)
    check_rules(name, comment)
}

# A device function may take its comment from its group, and its release from its file.
function check_device(declaration,    text) {
    sub(/^ +/, "", declaration)
    text = comment != "" ? comment : group
    if (text == "")
        return fail(declaration, "has no comment")
    if (!index(text file_comment, "@since "))
        fail(declaration, "has no @since, nor has its file")
    check_result(declaration, text, declaration ~ /TEXSURF_DEVICE void /)
}

FILENAME ~ /\.def$/ {
    if (/^TEXSURF_RULE_ROW/ && split($0, parts, "\""))
        is_rule[parts[2]] = 1
    next
}

FILENAME ~ /\.sym$/ {
    if (sub(/^TEXSURF_[A-Z_]*/, ""))
        node = $1
    else if (sub(/;$/, ""))
        release[$1] = node
    next
}

FNR == 1 { file_comment = group = comment = ""; hidden = 0 }

/^ *\/\*\*/ { in_comment = 1; comment = "" }
in_comment {
    sub(/^ *(\*( |$))?/, "")
    comment = comment $0 " "
    in_comment = !/\*\//
    if (!in_comment && comment ~ /@file|@[{}]/) {
        if (comment ~ /@file/)
            file_comment = comment
        group = comment ~ /@[{]/ ? comment : ""
        comment = ""
    }
    next
}

/^namespace detail|^  private:/ { hidden = 1 }
/^} \/\/ namespace detail/ { hidden = 0 }
/^};/ && in_class { hidden = in_class = 0 }
/^  private:/ { in_class = 1 }

/^TEXSURF_API / {
    declaration = $0
    while (declaration !~ /\(/ && (getline line) > 0)
        declaration = declaration " " line
    check_exported(declaration)
}
FILENAME ~ /\.cuh$/ && /TEXSURF_DEVICE / && !/\\$/ && !hidden { check_device($0) }
!/^ *template <[^(]*>$/ { comment = "" }

END {
    if (!checked)
        fail("the headers", "declare no function")
    exit failed
}
