package main

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// switchVariable names the mutant that a process plays.
const switchVariable = "AMIROLL_MUTANT"

// source is one of the product's files.
type source struct {
	path, text string
	syntax     *ast.File
}

// function is a function that mutants edit, with each one's version of its body.
type function struct {
	*source
	declared *ast.FuncDecl
	bodies   map[string]string
}

// readProduct reads the code under a folder, but for tests and the sandbox: that is what does the checking.
func readProduct(root string) ([]*source, error) {
	var sources []*source
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "sandbox" || entry.Name() == "testdata"):
			return filepath.SkipDir
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		syntax, err := parser.ParseFile(token.NewFileSet(), path, text, parser.SkipObjectResolution)
		sources = append(sources, &source{path, string(text), syntax})
		return err
	})
	return sources, err
}

func (s *source) offset(at token.Pos) int { return int(at - s.syntax.FileStart) }

func (s *source) textOf(node ast.Node) string {
	return s.text[s.offset(node.Pos()):s.offset(node.End())]
}

// pattern matches the old text, however it is spaced or broken into lines.
func (e edit) pattern() *regexp.Regexp {
	return regexp.MustCompile(strings.Join(strings.Fields(regexp.QuoteMeta(e.Old)), `\s+`))
}

// locate finds the one function whose body has an edit's old text.
func locate(sources []*source, e edit) (*source, *ast.FuncDecl, error) {
	var places []string
	var in *source
	var declared *ast.FuncDecl
	pattern := e.pattern()
	for _, s := range sources {
		for _, declaration := range s.syntax.Decls {
			if f, ok := declaration.(*ast.FuncDecl); ok && f.Body != nil {
				for range pattern.FindAllStringIndex(s.textOf(f.Body), -1) {
					in, declared, places = s, f, append(places, f.Name.Name+" in "+s.path)
				}
			}
		}
	}
	switch len(places) {
	case 0:
		return nil, nil, fmt.Errorf("no function's body has `%s`; aim it at what does that job now", strings.TrimSpace(e.Old))
	case 1:
		return in, declared, nil
	}
	return nil, nil, fmt.Errorf("`%s` is in %d places (%s); lengthen it", strings.TrimSpace(e.Old), len(places), strings.Join(places[:min(len(places), 5)], ", "))
}

// inject returns the text of each file that must change or be added, by path, for all the mutants to be in one
// program. Each function that a mutant edits begins by calling an edited copy of itself instead, if that mutant is switched on.
func inject(sources []*source, mutants []mutant) (map[string]string, error) {
	functions := map[*ast.FuncDecl]*function{}
	var unaimed []error
	for _, m := range mutants {
		for _, e := range m.Edits {
			if err := apply(functions, sources, m.Name, e); err != nil {
				unaimed = append(unaimed, fmt.Errorf("mutant %s no longer applies: %w", m.Name, err))
			}
		}
	}
	files := map[string]string{}
	for _, s := range sources {
		text := s.text
		for _, declaration := range slices.Backward(s.syntax.Decls) {
			if declared, _ := declaration.(*ast.FuncDecl); functions[declared] != nil {
				at := s.offset(declared.Body.Lbrace) + 1
				detours, copies := functions[declared].mutations()
				text = text[:at] + detours + text[at:] + copies
			}
		}
		if text != s.text {
			files[s.path] = text
			files[filepath.Join(filepath.Dir(s.path), "active_mutant.go")] =
				fmt.Sprintf("package %s\n\nimport \"os\"\n\nvar activeMutant = os.Getenv(%q)\n", s.syntax.Name.Name, switchVariable)
		}
	}
	return files, errors.Join(unaimed...)
}

func apply(functions map[*ast.FuncDecl]*function, sources []*source, name string, e edit) error {
	in, declared, err := locate(sources, e)
	if err != nil {
		return err
	}
	if functions[declared] == nil {
		functions[declared] = &function{in, declared, map[string]string{}}
	}
	bodies := functions[declared].bodies
	if bodies[name] == "" {
		bodies[name] = in.textOf(declared.Body)
	}
	edited := e.pattern().ReplaceAllLiteralString(bodies[name], strings.TrimSpace(e.New))
	if edited == bodies[name] {
		return fmt.Errorf("its edit of `%s` changes nothing, or overlaps another", strings.TrimSpace(e.Old))
	}
	bodies[name] = edited
	return nil
}

// mutations returns the edited copies of the function, and the calls of them that go on its first line.
// The line directives make the compiler blame a mutant by name.
func (f *function) mutations() (detours, copies string) {
	signature := f.declared.Type
	parameters, arguments := f.named(f.declared.Recv, signature.Params)
	typeParameters, typeArguments := f.named(signature.TypeParams)
	if typeParameters != "" {
		typeParameters, typeArguments = "["+typeParameters+"]", "["+typeArguments+"]"
	}
	results, call := "", "%s; return"
	if signature.Results != nil {
		results, call = f.textOf(signature.Results), "return %s"
	}
	for _, name := range slices.Sorted(maps.Keys(f.bodies)) {
		copyName := fmt.Sprintf("%s_%s_%d", f.declared.Name.Name, strings.ReplaceAll(name, "-", "_"), f.declared.Pos())
		detours += fmt.Sprintf(" if activeMutant == %q { %s };", name, fmt.Sprintf(call, copyName+typeArguments+"("+arguments+")"))
		copies += fmt.Sprintf("\n//line mutant %s:1\nfunc %s%s(%s) %s %s\n", name, copyName, typeParameters, parameters, results, f.bodies[name])
	}
	return detours, copies
}

// named writes the fields that have names, as they are declared and as they are passed on.
func (f *function) named(lists ...*ast.FieldList) (declared, passed string) {
	for _, list := range lists {
		for _, field := range cmp.Or(list, &ast.FieldList{}).List {
			spread := ""
			if _, variadic := field.Type.(*ast.Ellipsis); variadic {
				spread = "..."
			}
			for _, name := range field.Names {
				if name.Name != "_" {
					declared, passed = declared+name.Name+" "+f.textOf(field.Type)+", ", passed+name.Name+spread+", "
				}
			}
		}
	}
	return declared, passed
}
