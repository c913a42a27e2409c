package scenario

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Reader returns the content of a file that a scenario names.
type Reader func(path string) ([]byte, error)

// Folder reads files relative to a folder.
func Folder(folder string) Reader {
	return func(path string) ([]byte, error) {
		if path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/")); !filepath.IsAbs(path) {
			path = filepath.Join(folder, path)
		}
		if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > MaxBytes) {
			return nil, fmt.Errorf("%s is not a file of at most 16 MB", path)
		}
		return os.ReadFile(path)
	}
}

// Files reads files from memory.
func Files(texts map[string]string) Reader {
	return func(path string) ([]byte, error) {
		text, ok := texts[path]
		if !ok {
			return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
		}
		return []byte(text), nil
	}
}

// Load reads a scenario's file, and the files that it names.
func Load(path string) (*Scenario, error) {
	data, err := Folder(filepath.Dir(path))(filepath.Base(path))
	if err != nil {
		return nil, err
	}
	return Parse(data, Folder(filepath.Dir(path)))
}

// Parse reads a scenario in YAML or JSON, strictly. Its mistakes are *Errors.
func Parse[Text string | []byte](text Text, read Reader) (*Scenario, error) {
	if read == nil {
		read = Files(nil)
	}
	plain := plainText([]byte(text))
	if err := checkEntries(plain); err != nil {
		return nil, err
	}
	root, err := tree(plain)
	if err == nil {
		return fromTree(root, read)
	}
	// Only the right width of a tab puts every key where one is allowed.
	tried := plain
	for _, tabWidth := range []int{8, 4, 2} {
		mended := repaired(plain, tabWidth)
		if bytes.Equal(mended, tried) {
			continue
		}
		tried = mended
		if root, _ := tree(mended); root != nil {
			var parsed *Scenario
			if parsed, err = fromTree(root, read); err == nil {
				return parsed, nil
			}
		}
	}
	return nil, err
}

func fromTree(root *yaml.Node, read Reader) (*Scenario, error) {
	parsed := &Scenario{lines: map[string]int{}}
	reading := decoder{scenario: parsed, read: read, files: map[string]string{}}
	if err := reading.decode(root, reflect.ValueOf(parsed).Elem(), ""); err != nil {
		return nil, err
	}
	return parsed, parsed.Check()
}

var yamlLine = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

// tree returns the file's one document.
func tree(text []byte) (*yaml.Node, error) {
	var root *yaml.Node
	for stream := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		switch err := stream.Decode(&document); {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, &Error{Message: "the scenario is empty; it needs at least start, run_for, and a stack or a group"}
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, syntaxError(text, err)
		case len(document.Content) == 0 || isNull(document.Content[0]):
		case root != nil:
			return nil, &Error{Line: document.Content[0].Line, Message: "a second document starts here; keep one scenario in a file"}
		default:
			root = document.Content[0]
		}
	}
}

var tabIndent = regexp.MustCompile(`(?m)^ *\t[ \t]*[^\s#]`)

func syntaxError(text []byte, err error) error {
	if at := tabIndent.FindIndex(text); at != nil && !isJSON(text) {
		return &Error{Line: 1 + bytes.Count(text[:at[0]], []byte("\n")), Message: "YAML cannot be indented with tabs; use spaces"}
	}
	found := &Error{Message: "this is not valid YAML or JSON (" + yamlLine.ReplaceAllString(err.Error(), "") +
		"); check the indentation, quotes and brackets here and just above"}
	if place := yamlLine.FindStringSubmatch(err.Error()); place != nil {
		found.Line, _ = strconv.Atoi(place[1])
	}
	return found
}
