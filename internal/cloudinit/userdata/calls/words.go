package calls

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// words expands a command's words as far as the script itself says what they are.
func (s *shell) words(list []*syntax.Word) []string {
	var words []string
	for _, word := range list {
		if _, splits := word.Parts[0].(*syntax.ParamExp); splits && len(word.Parts) == 1 {
			words = append(words, strings.Fields(s.word(word))...)
		} else {
			words = append(words, s.word(word))
		}
	}
	return words
}

var (
	escapedBare     = regexp.MustCompile(`(?s)\\(.)`)
	escapedInQuotes = regexp.MustCompile("\\\\([$`\"\\\\])")
	escapedInDoc    = regexp.MustCompile("\\\\([$`\\\\])")
)

func (s *shell) word(word *syntax.Word) string { return s.expand(word.Parts, escapedBare) }

// document is a here-document's text, which is taken as it is if its delimiter is quoted.
func (s *shell) document(redirect *syntax.Redirect) string {
	if delimiter := redirect.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
		return redirect.Hdoc.Lit()
	}
	return s.expand(redirect.Hdoc.Parts, escapedInDoc)
}

func (s *shell) expand(parts []syntax.WordPart, escaped *regexp.Regexp) string {
	var text strings.Builder
	for _, part := range parts {
		value := Unknown
		switch part := part.(type) {
		case *syntax.Lit:
			if value = part.Value; strings.Contains(value, `\`) {
				value = escaped.ReplaceAllString(value, "$1")
			}
		case *syntax.SglQuoted:
			value = part.Value
		case *syntax.DblQuoted:
			value = s.expand(part.Parts, escapedInQuotes)
		case *syntax.ParamExp:
			if set, ok := s.variables[plainName(part)]; ok && len(set) <= maxValueSize && s.afford(len(set)) {
				value = set
			}
		}
		text.WriteString(value)
	}
	return text.String()
}

// maxValueSize keeps a=$a$a from using up the budget.
const maxValueSize = 512

func plainName(expansion *syntax.ParamExp) string {
	if expansion.Param == nil || expansion.Length || expansion.Excl || expansion.Index != nil || expansion.Slice != nil || expansion.Repl != nil || expansion.Exp != nil {
		return ""
	}
	return expansion.Param.Value
}

// parameterOf names the variable that a word consists of, if it does.
func parameterOf(word *syntax.Word) string {
	parts := word.Parts
	if quoted, ok := parts[0].(*syntax.DblQuoted); ok {
		parts = quoted.Parts
	}
	if len(parts) == 1 {
		if expansion, ok := parts[0].(*syntax.ParamExp); ok {
			return plainName(expansion)
		}
	}
	return ""
}
