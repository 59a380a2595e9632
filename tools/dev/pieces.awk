# Cuts PTX files into their kernels, functions and variables, and prints each as a row of
# txs_embedded, on one line. The head that the files share is the row named "".

function finish()
{
    if (name != "offers")
        printf "{\"%s\", \"%s\"},\n", name, text
    name = text = ""
    defined = 0
}

{
    sub(/\/\/.*/, "")
    gsub(/[ \t]+/, " ")
    gsub(/^ | $/, "")
    gsub(/, /, ",")
    gsub(/[A-Za-z0-9_$]+_param_/, "param_")
    gsub(/[\\"]/, "\\\\&")
    while (match($0, /Lj7770[0-9][0-9]E/))
        $0 = substr($0, 1, RSTART + 1) "?" substr($0, RSTART + 6)
    # Nothing but the kernel is visible, so that the driver's compiler is free to inline.
    if (!/^\.visible \.entry/)
        sub(/^\.(visible|weak) /, "")
}

$0 == "" { next }

text == "" && /^\.(func|extern|visible|global|const|shared)/ {
    name = $0
    sub(/^[^(]*\.func \([^)]*\)/, "", name)
    sub(/ ?[[(=;].*/, "", name)
    sub(/.* /, "", name)
    is_function = /\.(func|entry) /
}

{
    text = text $0 "\\n"
    opened = gsub(/[{]/, "{")
    defined += opened
    depth += opened - gsub(/[}]/, "}")
}

/^\.address_size/ { finish() }

# A function's declaration is dropped: the host puts each definition before its first use.
depth == 0 && name != "" && (/;$/ || is_function && defined) {
    if (is_function && !defined)
        name = text = ""
    else
        finish()
}
