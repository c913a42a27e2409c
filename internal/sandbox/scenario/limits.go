package scenario

import "fmt"

// Limits on reading, which together keep any file within about a gigabyte of memory.
const (
	// MaxBytes is the largest scenario, and the largest file that one may name.
	MaxBytes = 16 << 20
	// MaxEntries bounds the list items and keys as written, since YAML's tree takes up to a hundred times their text.
	MaxEntries = 600_000
	// Aliases can make a small file stand for a huge or endless one. maxText counts each value with its path.
	maxValues = 2_000_000
	maxText   = 128 << 20
	maxDepth  = 64
	// maxFileBytes bounds all the files that it names.
	maxFileBytes = 256 << 20
)

// checkEntries counts, without parsing, the marks that can begin an entry. Those in strings and comments count too.
func checkEntries(text []byte) error {
	entries, line := 0, 1
	for i, mark := range text {
		switch mark {
		case '\n':
			line++
		case ',', '[', '{':
			entries++
		case '-', ':', '?':
			if i+1 == len(text) || text[i+1] <= ' ' || text[i+1] > '~' {
				entries++
			}
		}
		if entries > MaxEntries {
			return &Error{Line: line, Message: fmt.Sprintf("the scenario has more than %d list items and keys; shorten its longest list, or split it into several scenarios", MaxEntries)}
		}
	}
	return nil
}
