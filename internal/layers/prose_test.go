package layers

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"
	"testing"
)

// Codes and words are for people, and may change. rollout/status writes for people, and format1.go reads what the first release stored.
func TestNoDecisionComparesACodeOrProse(t *testing.T) {
	forPeople := []string{"Code", "Reason", "Remedy", "Message", "Failure"}
	eachSource(t, func(path string, file *ast.File, _ []string) {
		if !slices.Contains([]string{"rollout", "admission", "gate"}, top(path)) || strings.HasPrefix(path, "rollout/status/") || path == "rollout/format1.go" {
			return
		}
		ast.Inspect(file, func(node ast.Node) bool {
			for _, operand := range compared(node) {
				if field, ok := operand.(*ast.SelectorExpr); ok && slices.Contains(forPeople, field.Sel.Name) {
					t.Errorf("%s decides by a %s", path, field.Sel.Name)
				}
			}
			return true
		})
	})
}

// compared lists the expressions that a node tests for their value.
func compared(node ast.Node) []ast.Expr {
	switch node := node.(type) {
	case *ast.BinaryExpr:
		if node.Op == token.EQL || node.Op == token.NEQ {
			return []ast.Expr{node.X, node.Y}
		}
	case *ast.SwitchStmt:
		return []ast.Expr{node.Tag}
	case *ast.IndexExpr:
		return []ast.Expr{node.Index}
	case *ast.CallExpr:
		if called, ok := node.Fun.(*ast.SelectorExpr); ok && slices.ContainsFunc([]string{"Contains", "Has", "Index", "Equal", "Match"}, func(prefix string) bool {
			return strings.HasPrefix(called.Sel.Name, prefix)
		}) {
			return node.Args
		}
	}
	return nil
}
