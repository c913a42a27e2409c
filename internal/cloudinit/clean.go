package cloudinit

import (
	"regexp"
	"strings"
	"unicode"
)

// Bounds, in bytes, on what a finding keeps of an instance's text.
const (
	maxDetail = 1000
	maxTail   = 4000
)

const masked = "[masked]"

var escapeSequence = regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|\][^\a\x1b\n]*(\a|\x1b\\)?)`)

const (
	secretName  = `[\w.-]*(?:passw(?:or)?d|passphrase|secret|token|credential|(?:api|access|private|license|auth)[_-]?key|[_-](?:pass|pwd|key)\b)[\w.-]*`
	secretValue = `(?:"[^"\n]*"?|'[^'\n]*'?|\S+)`
)

// secrets match what looks like a secret. Their first group is the context, which is kept.
var secrets = []*regexp.Regexp{
	regexp.MustCompile(`(?s)()-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)`),
	regexp.MustCompile(`(?i)(authorization["']?[ \t]*[:=][ \t]*)[^\n]+`),
	regexp.MustCompile(`(?i)(\bbearer[ \t]+)\S+`),
	regexp.MustCompile(`(://[^\s:/@]*:)[^\s/]+(@)`),
	regexp.MustCompile(`(?i)(` + secretName + `\\?["']?[ \t]*[:=][ \t]*)` + secretValue),
	regexp.MustCompile(`(?i)([ \t]--` + secretName + `[ \t]+)` + secretValue),
	regexp.MustCompile(`(?i)([?&](?:x-amz-)?sig(?:nature)?=)[^\s&]+`),
	regexp.MustCompile(`(\bcurl\b[^\n]*[ \t](?:-u|--user)[ \t]*["']?[^\s:]+:)\S+`),
	regexp.MustCompile(`(\b(?:mysql\w*|sshpass|login)\b[^\n]*?[ \t]-p[ \t]*)` + secretValue),
	regexp.MustCompile(`()\b(?:(?:AKIA|ASIA)[A-Z0-9]{16}|gh[pousr]_\w{20,}|github_pat_\w+|glpat-[\w-]+|xox[a-z]-[\w-]+|eyJ[\w-]{8,}\.[\w.-]+)`),
}

var longWord = regexp.MustCompile(`[A-Za-z0-9+/]{32,}=*`)

// Clean makes an instance's text fit to store and show: no escape sequences or control characters but
// line ends, and nothing that looks like a secret. Masking goes by appearance, so it can miss.
func Clean(text string) string {
	text = escapeSequence.ReplaceAllString(strings.ToValidUTF8(text, "?"), "")
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '\t':
			return ' '
		case r == '\n' || unicode.IsGraphic(r):
			return r
		}
		return -1
	}, text)
	for _, secret := range secrets {
		text = secret.ReplaceAllString(text, "${1}"+masked+"${2}")
	}
	return longWord.ReplaceAllStringFunc(text, func(word string) string {
		if looksRandom(word) {
			return masked
		}
		return word
	})
}

// looksRandom tells keys from paths and long names, which seldom mix digits with many capitals.
func looksRandom(word string) bool {
	var upper, digits int
	for _, r := range word {
		switch {
		case unicode.IsUpper(r):
			upper++
		case unicode.IsDigit(r):
			digits++
		}
	}
	isHex := strings.Trim(word, "0123456789abcdef") == ""
	return isHex || upper*3 >= len(word) || digits > 0 && upper*5 >= len(word)
}

// cleanDetail keeps the beginning, and cleanTail the end. Both mask first: a cut could hide a secret's name.
func cleanDetail(lines []string) string {
	text := Clean(strings.Join(lines, "\n"))
	if len(text) > maxDetail {
		text = strings.ToValidUTF8(text[:maxDetail-3], "") + "..."
	}
	return text
}

func cleanTail(lines []string) string {
	text := Clean(strings.Join(lines, "\n"))
	if len(text) > maxTail {
		text = strings.ToValidUTF8(text[len(text)-maxTail:], "")
		if _, whole, found := strings.Cut(text, "\n"); found {
			text = whole
		}
	}
	return text
}
