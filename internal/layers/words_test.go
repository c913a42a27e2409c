package layers

import (
	"go/ast"
	"go/token"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// Whoever reads a message has just been woken, and has not read the design.
func TestMessagesUsePlainWordsAndGiveTheCommand(t *testing.T) {
	const actions = "refresh|rollback|cancel|pause|resume|quarantine|release|bypass|detach|doctor|plan|history|status"
	banned := map[*regexp.Regexp]string{
		regexp.MustCompile(`(?i)\b(` + actions + `) request\b|\bsend (it|the request) again|\bsee its status`): "give the command, by wording.Command or wording.Change",
		regexp.MustCompile(`(?i)\bmend(s|ed|ing)?\b`):                                                          `say "fix"`,
		regexp.MustCompile(`(?i)\b(verdict's|log) tail`):                                                       `say "the end of the boot log"`,
		regexp.MustCompile(`(?i)\bsilent (gate|roller)|\btending\b`):                                           `say "not answering"`,
	}
	eachSource(t, func(path string, file *ast.File, _ []string) {
		if top(path) == "sandbox" {
			return
		}
		ast.Inspect(file, func(node ast.Node) bool {
			literal, ok := node.(*ast.BasicLit)
			if !ok || literal.Kind != token.STRING {
				return true
			}
			// A single word is a code or a stored value.
			if text, _ := strconv.Unquote(literal.Value); strings.Contains(text, " ") {
				for phrase, instead := range banned {
					if found := phrase.FindString(text); found != "" {
						t.Errorf("%s says %q: %s", path, found, instead)
					}
				}
			}
			return true
		})
	})
}
