// Package term is what amiroll's commands share: streams, output formats, tables, colour and exit codes.
package term

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/spf13/cobra"
	xterm "golang.org/x/term"

	"github.com/amiroll/amiroll/internal/safetext"
)

// Format is a value of --output.
type Format string

// The formats. The last two are only for commands that Allow them.
const (
	Table Format = "table"
	JSON  Format = "json"
	HTML  Format = "html"
	CSV   Format = "csv"
)

// Env is a command's view of the outside. Data goes to Out; progress, prompts and errors go to Err.
type Env struct {
	In       io.Reader
	Out, Err io.Writer
	// Format is set from --output before a command runs.
	Format Format
	Now    func() time.Time
	// Colour and ErrColour say whether Out and Err take colour.
	Colour, ErrColour bool
	// Interactive says that a person can be asked: In and Err are terminals.
	Interactive bool
	// Width is the columns that tables and sentences keep within; zero for no limit.
	Width int
	// InstallFlags are added to each command that a message gives, so that it reaches the same install.
	InstallFlags []string
}

// System is the process's own streams and clock.
func System() *Env {
	return &Env{
		In:          os.Stdin,
		Out:         os.Stdout,
		Err:         os.Stderr,
		Format:      Table,
		Now:         func() time.Time { return time.Now().UTC() },
		Colour:      takesColour(isTerminal(os.Stdout), os.Getenv),
		ErrColour:   takesColour(isTerminal(os.Stderr), os.Getenv),
		Width:       widthOf(os.Stdout, os.Getenv),
		Interactive: isTerminal(os.Stdin) && isTerminal(os.Stderr),
	}
}

func isTerminal(file *os.File) bool { return xterm.IsTerminal(int(file.Fd())) }

// widthOf is 80 for a file or a pipe, unless COLUMNS says otherwise.
func widthOf(out *os.File, getenv func(string) string) int {
	if width, err := strconv.Atoi(getenv("COLUMNS")); err == nil && width > 0 {
		return width
	}
	if width, _, err := xterm.GetSize(int(out.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}

func takesColour(terminal bool, getenv func(string) string) bool {
	return terminal && getenv("NO_COLOR") == "" && getenv("TERM") != "dumb"
}

const formatAnnotation = "amiroll/format/"

// Allow lets a command be run with more values of --output, and returns it.
func Allow(command *cobra.Command, formats ...Format) *cobra.Command {
	if command.Annotations == nil {
		command.Annotations = map[string]string{}
	}
	for _, format := range formats {
		command.Annotations[formatAnnotation+string(format)] = "true"
	}
	return command
}

// Formats are the values of --output that a command takes.
func Formats(command *cobra.Command) []string {
	formats := []string{string(Table), string(JSON)}
	for _, format := range []Format{CSV, HTML} {
		if command.Annotations[formatAnnotation+string(format)] != "" {
			formats = append(formats, string(format))
		}
	}
	return formats
}

// PrintJSON writes a value to Out, indented, with whatever could steer a terminal escaped.
func (e *Env) PrintJSON(value any) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return fmt.Errorf("write JSON: %w", err)
	}
	var text strings.Builder
	for _, r := range encoded.String() {
		if r == '\n' || !safetext.Steers(r) {
			text.WriteRune(r)
			continue
		}
		for _, unit := range utf16.Encode([]rune{r}) {
			fmt.Fprintf(&text, `\u%04x`, unit)
		}
	}
	_, err := io.WriteString(e.Out, text.String())
	return err
}

// Printf writes to Out. Arguments that are text are made Safe, and Styled ones are coloured.
func (e *Env) Printf(format string, args ...any) { printf(e.Out, e.Colour, format, args) }

// Notef is Printf for Err.
func (e *Env) Notef(format string, args ...any) { printf(e.Err, e.ErrColour, format, args) }

func printf(out io.Writer, colour bool, format string, args []any) {
	shown := make([]any, len(args))
	for i, arg := range args {
		shown[i] = argument{value: arg, colour: colour}
	}
	fmt.Fprintf(out, format, shown...)
}

// argument applies its verb first and colour last, so that a width such as %-10s counts only the text.
type argument struct {
	value  any
	colour bool
}

func (a argument) Format(out fmt.State, verb rune) {
	value, code := a.value, ""
	if styled, ok := value.(Styled); ok {
		value, code = styled.text, styled.code
	}
	text := fmt.Sprintf(fmt.FormatString(out, verb), value)
	fmt.Fprint(out, Styled{text: text, code: code}.render(a.colour))
}
