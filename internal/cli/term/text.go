package term

import (
	"github.com/amiroll/amiroll/internal/safetext"
)

// Safe makes untrusted text one line that cannot steer a terminal. What it leaves out stays visible as an escape.
func Safe(text string) string { return safetext.Line(text) }

// SafeLines splits text such as a log into lines that are each Safe. Empty text has none.
func SafeLines(text string) []string { return safetext.Lines(text) }

// Styled is text with a colour, for Printf, Notef and tables. Elsewhere it prints plain.
type Styled struct{ text, code string }

// Plain is text with no colour, for where a Styled is needed.
func Plain(text string) Styled { return Styled{text: text} }

// Bold marks headings and names.
func Bold(text string) Styled { return Styled{text, "1"} }

// Dim marks what matters less.
func Dim(text string) Styled { return Styled{text, "2"} }

// Red marks a failure.
func Red(text string) Styled { return Styled{text, "31"} }

// Green marks a success.
func Green(text string) Styled { return Styled{text, "32"} }

// Yellow marks a warning or a wait.
func Yellow(text string) Styled { return Styled{text, "33"} }

// Cyan marks work in progress.
func Cyan(text string) Styled { return Styled{text, "36"} }

func (s Styled) String() string { return s.render(false) }

func (s Styled) render(colour bool) string {
	if !colour || s.code == "" || s.text == "" {
		return Safe(s.text)
	}
	return "\x1b[" + s.code + "m" + Safe(s.text) + "\x1b[0m"
}
