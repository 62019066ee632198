module github.com/memfuzz/memfuzz

go 1.26
