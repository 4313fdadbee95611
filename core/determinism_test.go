//go:build !js

package core

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

var bannedImports = map[string]string{
	"os": "does IO", "net": "does IO", "net/http": "does IO", "syscall": "does IO", "os/exec": "does IO",
	"math/rand": "has a global source", "crypto/rand": "is not seeded", "hash/maphash": "is not seeded",
	"html/template": "is 0.6 MB of wasm", "mvdan.cc/sh/v3/interp": "starts goroutines",
}

var bannedFuncs = map[string][]string{
	"time": {"Now", "Since", "Until", "Sleep", "After", "AfterFunc", "Tick", "NewTimer", "NewTicker"},
	// These differ in their last bit between processors.
	"math": {"Exp", "Exp2", "Pow", "Sin", "Cos", "Tan", "Asin", "Acos", "Atan", "Atan2", "Log", "Log2", "Log10"},
	"maps": {"Keys", "Values", "All"},
}

func TestCoreIsDeterministic(t *testing.T) {
	mode := packages.NeedName | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo
	pkgs, err := packages.Load(&packages.Config{Mode: mode}, "./...")
	if err != nil || packages.PrintErrors(pkgs) > 0 || len(pkgs) < 10 {
		t.Fatalf("loaded %d packages: %v", len(pkgs), err)
	}
	for _, pkg := range pkgs {
		for _, file := range pkg.Syntax {
			ast.Inspect(file, func(n ast.Node) bool {
				if why := objection(pkg.TypesInfo, n); why != "" && !excused(pkg.Fset, file, n) {
					t.Errorf("%s: %s", pkg.Fset.Position(n.Pos()), why)
				}
				return !sortsAMap(pkg.TypesInfo, n)
			})
		}
	}
}

// excused reports whether n's line has a comment "deterministic: ..." that says why it does no harm.
func excused(fset *token.FileSet, file *ast.File, n ast.Node) bool {
	return slices.ContainsFunc(file.Comments, func(c *ast.CommentGroup) bool {
		return fset.Position(c.Pos()).Line == fset.Position(n.Pos()).Line && strings.HasPrefix(c.Text(), "deterministic: ")
	})
}

func objection(info *types.Info, n ast.Node) string {
	switch n := n.(type) {
	case *ast.GoStmt, *ast.SelectStmt:
		return "goroutines run in no fixed order: use a task of package sched"
	case *ast.ImportSpec:
		if why := bannedImports[strings.Trim(n.Path.Value, `"`)]; why != "" {
			return n.Path.Value + " " + why
		}
	case *ast.RangeStmt:
		if _, ok := info.TypeOf(n.X).Underlying().(*types.Map); ok {
			return "a map's order differs in every run: range over slices.Sorted(maps.Keys(m))"
		}
	case *ast.SelectorExpr:
		pkg, name := function(info, n)
		if slices.Contains(bannedFuncs[pkg], name) || pkg == "math/rand/v2" && !strings.HasPrefix(name, "New") {
			return pkg + "." + name + " differs from run to run"
		}
	}
	return ""
}

// sortsAMap recognises slices.Sorted(maps.Keys(m)), the one way to walk a map in a fixed order.
func sortsAMap(info *types.Info, n ast.Node) bool {
	call, ok := n.(*ast.CallExpr)
	if !ok {
		return false
	}
	pkg, name := function(info, call.Fun)
	return pkg == "slices" && strings.HasPrefix(name, "Sorted")
}

// function names the package-level function that e refers to, if it does.
func function(info *types.Info, e ast.Expr) (pkg, name string) {
	if selector, ok := e.(*ast.SelectorExpr); ok {
		if f, ok := info.Uses[selector.Sel].(*types.Func); ok && f.Signature().Recv() == nil {
			return f.Pkg().Path(), f.Name()
		}
	}
	return "", ""
}
