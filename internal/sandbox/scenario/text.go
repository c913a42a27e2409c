package scenario

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"regexp"
	"strings"
	"unicode/utf16"
)

var utf16Markers = map[string]binary.ByteOrder{"\xff\xfe": binary.LittleEndian, "\xfe\xff": binary.BigEndian}

// plainText undoes what editors do to a file, keeping each line where it is.
func plainText(data []byte) []byte {
	if order := utf16Markers[string(data[:min(len(data), 2)])]; order != nil {
		units := make([]uint16, len(data)/2)
		_, _ = binary.Decode(data, order, units) // data is long enough
		data = []byte(string(utf16.Decode(units)))
	}
	text := bytes.ToValidUTF8(bytes.TrimRight(bytes.TrimLeft(data, "\ufeff"), "\x00\x1a"), []byte("?"))
	text = withPlainLineEnds(text)
	if isJSON(text) {
		// JSON has no tab inside a string, and YAML takes none before its first token.
		return bytes.ReplaceAll(text, []byte("\t"), []byte(" "))
	}
	return text
}

// withPlainLineEnds ends each line in a line feed, with no blanks before it.
func withPlainLineEnds(text []byte) []byte {
	plain := make([]byte, 0, len(text)+1)
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))) {
		plain = append(append(plain, strings.TrimRight(line, " \t\n")...), '\n')
	}
	return plain
}

func isJSON(text []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) }

var (
	notContent    = regexp.MustCompile("(?m)^(```\\w*|[ \t]*//.*)$")
	looseIndent   = regexp.MustCompile(`(?m)^[ \t\x{a0}]+`)
	surrogatePair = regexp.MustCompile(`\\u(?i:d[89ab][0-9a-f]{2})\\u(?i:d[c-f][0-9a-f]{2})`)
)

// repaired is the second reading of a file that is not valid as it stands: without a code fence or // comments,
// with spaces for tabs and no-break spaces, and with JSON's surrogate pairs, which YAML lacks, written out.
func repaired(text []byte, tabWidth int) []byte {
	text = looseIndent.ReplaceAllFunc(notContent.ReplaceAll(text, nil), func(indent []byte) []byte {
		return []byte(strings.NewReplacer("\t", strings.Repeat(" ", tabWidth), "\u00a0", " ").Replace(string(indent)))
	})
	text = surrogatePair.ReplaceAllFunc(text, func(pair []byte) []byte {
		var character string
		_ = json.Unmarshal([]byte(`"`+string(pair)+`"`), &character) // the pattern admits only valid pairs
		return []byte(character)
	})
	return bytes.ReplaceAll(text, []byte(":\u00a0"), []byte(": "))
}
