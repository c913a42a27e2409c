package bootscript

import (
	"regexp"
	"strings"
)

// token is a shell word without its quotes, or an operator.
type token struct {
	text   string
	quoted bool
	// substituted are the tokens within its $(...) and `...`.
	substituted []*token
	// document is the body of a here-document, whose text is its delimiter.
	document *string
}

func (t *token) is(text string) bool { return !t.quoted && t.text == text }

type lexer struct {
	rest  string
	depth int
	// documents start on the next line.
	documents []*token
}

var (
	blank       = regexp.MustCompile(`^(?:[ \t]+|\\\n|#[^\n]*|\d*>&[\d-]+|<<<)`)
	redirection = regexp.MustCompile(`^[\d&]?>>?`)
	hereMark    = regexp.MustCompile(`^<<-?[ \t]*['"\\]?([A-Za-z_][\w-]*)['"]?`)
	operator    = regexp.MustCompile(`^(?:&&|\|\||[\n;&|()<])`)
)

func (l *lexer) take(pattern *regexp.Regexp) []string {
	match := pattern.FindStringSubmatch(l.rest)
	if match != nil {
		l.rest = l.rest[len(match[0]):]
	}
	return match
}

func (l *lexer) skip(prefix string) (found bool) {
	l.rest, found = strings.CutPrefix(l.rest, prefix)
	return found
}

// tokens reads to the end, or to the closer of a substitution.
func (l *lexer) tokens(closer string) []*token {
	var tokens []*token
	for open := 0; l.rest != "" && (closer == "" || open > 0 || !l.skip(closer)); {
		if l.take(blank) != nil {
			continue
		}
		next := l.token(closer)
		switch tokens = append(tokens, next); {
		case next.is("("):
			open++
		case next.is(")"):
			open--
		case next.is("\n"):
			l.readDocuments()
		}
	}
	return tokens
}

func (l *lexer) token(closer string) *token {
	if l.take(redirection) != nil {
		return &token{text: ">"}
	}
	if mark := l.take(hereMark); mark != nil {
		l.documents = append(l.documents, &token{text: mark[1], quoted: true, document: new(string)})
		return l.documents[len(l.documents)-1]
	}
	if found := l.take(operator); found != nil {
		return &token{text: found[0]}
	}
	return l.word(closer)
}

func (l *lexer) readDocuments() {
	for _, pending := range l.documents {
		var body strings.Builder
		for l.rest != "" {
			var line string
			if line, l.rest, _ = strings.Cut(l.rest, "\n"); strings.TrimSpace(line) == pending.text {
				break
			}
			body.WriteString(line + "\n")
		}
		*pending.document = body.String()
	}
	l.documents = nil
}

// word reads at least one character. A substitution leaves a $ in the text.
func (l *lexer) word(closer string) *token {
	word, inQuotes := &token{}, false
	var text strings.Builder
	for first := true; l.rest != "" && (first || inQuotes || !strings.ContainsAny(l.rest[:1], " \t\n;&|()<>"+closer)); first = false {
		switch {
		case l.skip("\\\n"):
		case l.skip(`"`):
			word.quoted, inQuotes = true, !inQuotes
		case !inQuotes && l.skip("'"):
			var literal string
			literal, l.rest, _ = strings.Cut(l.rest, "'")
			word.quoted = true
			text.WriteString(literal)
		case l.skip("$("):
			l.substitute(word, ")")
			text.WriteString("$")
		case l.skip("`"):
			l.substitute(word, "`")
			text.WriteString("$")
		default:
			if len(l.rest) > 1 && l.skip(`\`) {
				word.quoted = true
			}
			text.WriteByte(l.rest[0])
			l.rest = l.rest[1:]
		}
	}
	word.text = text.String()
	return word
}

func (l *lexer) substitute(word *token, closer string) {
	if l.depth++; l.depth > maxDepth {
		l.rest = ""
	}
	word.substituted = append(append(word.substituted, l.tokens(closer)...), &token{text: ";"})
	l.depth--
}
