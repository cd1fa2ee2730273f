std = "min"
max_line_length = 100
files["**/examples/love"] = {std = "+love"}
files["**/examples/brakeza"] = {
    globals = {"onStart", "onUpdate", "onEnd"},
    read_globals = {"this", "Components"},
}
