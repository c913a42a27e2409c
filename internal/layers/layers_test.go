// Package layers holds the tests of how the project's packages may depend on each other.
package layers

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const internal = "github.com/amiroll/amiroll/internal/"

// A package may import only those of earlier rows, and its own sub-packages.
var layers = [][]string{
	{"fleet", "settings", "safetext", "wording"},
	{"window", "cfn", "cloudinit"},
	{"policy", "directive"},
	{"binding", "trust", "admission"},
	{"rollout", "readiness"},
	{"cloud", "store", "metrics", "api"},
	{"inventory", "notify"},
	{"views", "lambdamain"},
	{"roller", "gate", "control"},
	{"page"},
	{"sandbox"},
	{"scan"},
	{"cli"},
}

func layerOf(name string) int {
	return slices.IndexFunc(layers, func(row []string) bool { return slices.Contains(row, name) })
}

func top(path string) string {
	name, _, _ := strings.Cut(path, "/")
	return name
}

// eachSource visits every file under internal that is not a test.
func eachSource(t *testing.T, visit func(path string, file *ast.File, imports []string)) {
	t.Helper()
	visited := 0
	err := filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		var imports []string
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			imports = append(imports, imported)
		}
		if len(file.Decls) > 0 {
			visited++
			visit(strings.TrimPrefix(filepath.ToSlash(path), "../"), file, imports)
		}
		return nil
	})
	if err != nil || visited == 0 {
		t.Fatalf("read %d files: %v", visited, err)
	}
}

func TestImportsPointOnlyDown(t *testing.T) {
	eachSource(t, func(path string, _ *ast.File, imports []string) {
		if layerOf(top(path)) < 0 {
			t.Errorf("%s is in no layer", path)
			return
		}
		for _, imported := range imports {
			if other, ours := strings.CutPrefix(imported, internal); ours && top(other) != top(path) && layerOf(top(other)) >= layerOf(top(path)) {
				t.Errorf("%s imports %s", path, other)
			}
		}
	})
}

func TestDecisionsHaveNoSDKNoIOAndNoClock(t *testing.T) {
	eachSource(t, func(path string, file *ast.File, imports []string) {
		if layer := layerOf(top(path)); layer < 0 || layer > layerOf("rollout") || top(path) == "settings" {
			return
		}
		for _, imported := range imports {
			if strings.HasPrefix(imported, "github.com/aws/") || slices.Contains([]string{"os", "os/exec", "net", "net/http", "log", "log/slog", internal + "settings"}, imported) {
				t.Errorf("%s imports %s", path, imported)
			}
		}
		ast.Inspect(file, func(node ast.Node) bool {
			if selector, ok := node.(*ast.SelectorExpr); ok {
				if from, ok := selector.X.(*ast.Ident); ok && from.Name == "time" && slices.Contains([]string{"Now", "Since", "Until", "Sleep", "After"}, selector.Sel.Name) {
					t.Errorf("%s uses time.%s", path, selector.Sel.Name)
				}
			}
			return true
		})
	})
}

// A sandbox that traced AMIs with the product's code would agree with the product's mistakes.
func TestTheSimulatedAccountDoesNotShareTheProductsJudgement(t *testing.T) {
	eachSource(t, func(path string, _ *ast.File, imports []string) {
		if top(path) == "sandbox" && slices.Contains(imports, internal+"binding") {
			t.Errorf("%s imports binding", path)
		}
	})
}

func TestNoFunctionLinksTheSandboxOrTheCommand(t *testing.T) {
	for _, function := range []string{"roller", "gate", "control"} {
		listed, err := exec.Command("go", "list", "-deps", "../../functions/"+function).Output()
		linked := strings.Fields(string(listed))
		if err != nil || !slices.Contains(linked, internal+function) || !slices.Contains(linked, "time/tzdata") {
			t.Fatalf("%s should link its handler and the zone data: %v", function, err)
		}
		for _, path := range linked {
			name, ours := strings.CutPrefix(path, internal)
			if (ours && layerOf(top(name)) >= layerOf("sandbox")) || strings.Contains(path, "minidyn") || strings.Contains(path, "cobra") {
				t.Errorf("%s links %s", function, path)
			}
		}
	}
}
