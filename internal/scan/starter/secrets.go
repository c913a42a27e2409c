package starter

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"github.com/amiroll/amiroll/internal/cfn"
	"github.com/amiroll/amiroll/internal/fleet"
)

const standIn = "stand-in"

var (
	secretName = regexp.MustCompile(`(?i)passw|passphrase|secret|token|credential|web ?hook|\b(pass|pwd?|psk|dsn)\b|(private|api|access|auth|licen[cs]e) ?key`)
	keyName    = regexp.MustCompile(`(?i)\bkey$`)
	// keyValue is too long for the key of a mapping, and is no SSM parameter's path.
	keyValue = regexp.MustCompile(`^[^/].{15,}|^/.*[+=]`)
	// secretValue gives itself away: a URL with a password, a connection string, a signed URL or a private key.
	secretValue = regexp.MustCompile(`(?i)://[^/\s]*:[^/\s]+@|(password|pwd|secret|token|signature|api_?key)["']?\s*[=:]|PRIVATE KEY-----`)
	wordBreak   = regexp.MustCompile(`([a-z\d])([A-Z])|([A-Z])([A-Z][a-z])|[^A-Za-z\d]+`)
	// harmless values decide conditions, or only say where a secret is.
	harmless = regexp.MustCompile(`(?i)^(|true|false|yes|no|\d{1,3}|required|optional|arn:aws\S+)$`)
)

// looksSecret finds the secrets that nobody has marked as such.
func looksSecret(name, value string) bool {
	words := wordBreak.ReplaceAllString(name, "$1$3 $2$4")
	named := secretName.MatchString(name) || secretName.MatchString(words) || (keyName.MatchString(words) && keyValue.MatchString(value))
	return (named || secretValue.MatchString(value)) && !harmless.MatchString(value) && !fleet.IsImageID(value)
}

// tagsOf leaves out AWS's own.
func tagsOf(tags map[string]string) map[string]string {
	kept := map[string]string{}
	for key, value := range tags {
		if looksSecret(key, value) {
			value = standIn
		}
		if !strings.HasPrefix(key, "aws:") {
			kept[key] = value
		}
	}
	return kept
}

// standInFor is a value that the parameter's constraints allow, and never its default, which may be the secret.
func standInFor(declared cfn.Parameter) string {
	switch {
	case len(declared.AllowedValues) > 0:
		return declared.AllowedValues[0]
	case declared.MinValue != nil:
		return strconv.Itoa(*declared.MinValue)
	case strings.Contains(declared.Type, "Number"):
		return "1"
	}
	allowed, err := regexp.Compile(`^(?:` + declared.AllowedPattern + `)$`)
	if err != nil || declared.AllowedPattern == "" || allowed.MatchString(standIn) {
		return standIn
	}
	parsed, _ := syntax.Parse(declared.AllowedPattern, syntax.Perl) // it has just been compiled
	return exampleOf(parsed)
}

// exampleOf gives a short text that matches.
func exampleOf(pattern *syntax.Regexp) string {
	switch pattern.Op {
	case syntax.OpLiteral:
		return string(pattern.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "x"
	case syntax.OpCharClass:
		for span := range slices.Chunk(pattern.Rune, 2) {
			if span[1] >= '0' {
				return string(max(span[0], '0'))
			}
		}
		return string(pattern.Rune[:min(len(pattern.Rune), 1)])
	case syntax.OpCapture, syntax.OpPlus, syntax.OpStar, syntax.OpAlternate:
		return exampleOf(pattern.Sub[0])
	case syntax.OpRepeat:
		return strings.Repeat(exampleOf(pattern.Sub[0]), pattern.Min)
	case syntax.OpConcat:
		var parts []string
		for _, part := range pattern.Sub {
			parts = append(parts, exampleOf(part))
		}
		return strings.Join(parts, "")
	}
	return ""
}
