package lua

import "github.com/yuin/gopher-lua/ast"

// guards are the calls around operands that could be long strings: opWeigh where one is hashed or
// compared, and opNumber where one bounds a loop. They are slow, so a name that is only ever given
// numbers goes without.
type guards struct {
	wanted      []guard
	onlyNumbers map[string]bool
}

type guard struct {
	op      string
	operand *ast.Expr
}

func (g *guards) bind(names []string, values []ast.Expr) {
	for i, name := range names {
		g.bindName(name, i < len(values) && numeric(values[i]))
	}
}

func (g *guards) bindName(name string, toNumber bool) {
	soFar, bound := g.onlyNumbers[name]
	g.onlyNumbers[name] = toNumber && (soFar || !bound)
}

func (g *guards) placeGuards() {
	for _, w := range g.wanted {
		if variable, ok := (*w.operand).(*ast.IdentExpr); !ok || !g.onlyNumbers[variable.Value] {
			*w.operand = operator(*w.operand, w.op, *w.operand)
		}
	}
}

// numeric reports whether e gives a number, unless a metamethod has a say. See budget.distrust.
func numeric(e ast.Expr) bool {
	switch e.(type) {
	case *ast.NumberExpr, *ast.ArithmeticOpExpr, *ast.UnaryMinusOpExpr:
		return true
	}
	return false
}

func cheap(e ast.Expr) bool {
	if s, ok := e.(*ast.StringExpr); ok {
		return len(s.Value) <= 4*bytesPerStep
	}
	_, constant := e.(ast.ConstExpr)
	return constant || numeric(e)
}
