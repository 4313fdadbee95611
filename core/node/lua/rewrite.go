package lua

import (
	"strconv"

	glua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// rewriter turns each operation whose cost one instruction does not bound, or whose result the library
// gets wrong, into a call to one of the functions in operators.go. It panics to refuse a script.
type rewriter struct {
	depth     int
	constants map[string]bool
	guards
}

func rewrite(chunk []ast.Stmt) []ast.Stmt {
	r := &rewriter{constants: map[string]bool{}, guards: guards{onlyNumbers: map[string]bool{}}}
	chunk = r.block(chunk)
	r.placeGuards()
	return chunk
}

func (r *rewriter) descend() (ascend func()) {
	if r.depth++; r.depth > maxSyntaxDepth {
		panic("chunk has too many syntax levels")
	}
	return func() { r.depth-- }
}

func (r *rewriter) constant(text string) {
	if r.constants[text] = true; len(r.constants) > maxConstants {
		panic("chunk has too many constants")
	}
}

func (r *rewriter) block(stmts []ast.Stmt) (out []ast.Stmt) {
	defer r.descend()()
	for _, stmt := range stmts {
		// Only `local function f` has a last line. It must keep its form, for f to see its own name.
		if local, ok := stmt.(*ast.LocalAssignStmt); ok && local.LastLine() != 0 {
			r.bind(local.Names, nil)
			r.function(local.Exprs[0].(*ast.FunctionExpr))
			out = append(out, stmt, perform(stmt, opMade, name(stmt, local.Names[0])))
		} else {
			out = append(out, r.stmt(stmt))
		}
	}
	return out
}

func (r *rewriter) stmt(stmt ast.Stmt) ast.Stmt {
	switch s := stmt.(type) {
	case *ast.AssignStmt:
		return r.assignment(s)
	case *ast.FuncDefStmt:
		return r.assignment(definition(s))
	case *ast.LocalAssignStmt:
		r.bind(s.Names, s.Exprs)
		r.exprs(s.Exprs)
	case *ast.FuncCallStmt:
		s.Expr = r.expr(s.Expr)
	case *ast.DoBlockStmt:
		s.Stmts = r.block(s.Stmts)
	case *ast.WhileStmt:
		s.Condition, s.Stmts = r.expr(s.Condition), r.block(s.Stmts)
	case *ast.RepeatStmt:
		s.Condition, s.Stmts = r.expr(s.Condition), r.block(s.Stmts)
	case *ast.IfStmt:
		s.Condition, s.Then, s.Else = r.expr(s.Condition), r.block(s.Then), r.block(s.Else)
	case *ast.NumberForStmt:
		r.bindName(s.Name, true)
		r.guarded(opNumber, &s.Init, &s.Limit, &s.Step)
		s.Stmts = r.block(s.Stmts)
	case *ast.GenericForStmt:
		r.bind(s.Names, nil)
		s.Exprs, s.Stmts = r.exprs(s.Exprs), r.block(s.Stmts)
	case *ast.ReturnStmt:
		// A lone call is a tail call, which copies no values.
		if last := len(r.exprs(s.Exprs)) - 1; last > 0 {
			if call, ok := s.Exprs[last].(*ast.FuncCallExpr); ok && !call.AdjustRet {
				s.Exprs[last] = passed(call)
			}
		}
	case *ast.GotoStmt, *ast.LabelStmt:
		panic("Lua 5.1 has no goto")
	}
	return stmt
}

// definition spells `function a:b() end` as `a.b = function(self) end`.
func definition(s *ast.FuncDefStmt) *ast.AssignStmt {
	target := s.Name.Func
	if target == nil {
		target = at(s, &ast.AttrGetExpr{Object: s.Name.Receiver, Key: at(s, &ast.StringExpr{Value: s.Name.Method})})
		s.Func.ParList.Names = append([]string{"self"}, s.Func.ParList.Names...)
	}
	return at(s, &ast.AssignStmt{Lhs: []ast.Expr{target}, Rhs: []ast.Expr{s.Func}})
}

// assignment sends writes to tables through opSet. With several targets, all operands are first
// computed into locals.
func (r *rewriter) assignment(s *ast.AssignStmt) ast.Stmt {
	for i, target := range s.Lhs {
		if variable, ok := target.(*ast.IdentExpr); ok {
			r.constant(variable.Value)
			r.bindName(variable.Value, i < len(s.Rhs) && numeric(s.Rhs[i]))
		}
	}
	r.exprs(s.Rhs)
	if len(s.Lhs) == 1 && len(s.Rhs) == 1 {
		if target, ok := s.Lhs[0].(*ast.AttrGetExpr); ok {
			return perform(s, opSet, r.expr(target.Object), r.expr(target.Key), s.Rhs[0])
		}
		return s
	}
	values, block := at(s, &ast.LocalAssignStmt{Exprs: s.Rhs}), at(s, &ast.DoBlockStmt{})
	var writes []ast.Stmt
	for i, target := range s.Lhs {
		table, key, value := " t"+strconv.Itoa(i), " k"+strconv.Itoa(i), " v"+strconv.Itoa(i)
		values.Names = append(values.Names, value)
		var write ast.Stmt = at(s, &ast.AssignStmt{Lhs: []ast.Expr{target}, Rhs: []ast.Expr{name(s, value)}})
		if field, ok := target.(*ast.AttrGetExpr); ok {
			block.Stmts = append(block.Stmts, at(s, &ast.LocalAssignStmt{Names: []string{table, key}, Exprs: r.exprs([]ast.Expr{field.Object, field.Key})}))
			write = perform(s, opSet, name(s, table), name(s, key), name(s, value))
		}
		writes = append([]ast.Stmt{write}, writes...)
	}
	block.Stmts = append(append(block.Stmts, values), writes...)
	return block
}

func (r *rewriter) exprs(list []ast.Expr) []ast.Expr {
	for i := range list {
		list[i] = r.expr(list[i])
	}
	return list
}

func (r *rewriter) expr(expr ast.Expr) ast.Expr {
	defer r.descend()()
	switch e := expr.(type) {
	case *ast.NumberExpr:
		if n, ok := parseNumber(e.Value); ok { // the library would read 010 as octal
			e.Value = strconv.FormatFloat(n, 'e', -1, 64)
		}
		r.constant(e.Value)
	case *ast.StringExpr:
		r.constant(e.Value)
	case *ast.IdentExpr:
		r.constant(e.Value)
	case *ast.Comma3Expr:
		if !e.AdjustRet {
			return passed(e)
		}
	case *ast.AttrGetExpr:
		e.Object = r.expr(e.Object)
		r.guarded(opWeigh, &e.Key)
	case *ast.TableExpr:
		return r.constructor(e)
	case *ast.FunctionExpr:
		r.function(e)
		return operator(e, opMade, e)
	case *ast.FuncCallExpr:
		r.constant(e.Method)
		e.Func, e.Receiver, e.Args = r.expr(e.Func), r.expr(e.Receiver), r.exprs(e.Args)
	case *ast.StringConcatOpExpr:
		return operator(e, opConcat, r.exprs(operands(e))...)
	case *ast.LogicalOpExpr:
		e.Lhs, e.Rhs = r.expr(e.Lhs), r.expr(e.Rhs)
	case *ast.RelationalOpExpr:
		if cheap(e.Lhs) {
			e.Lhs, e.Rhs = r.expr(e.Lhs), r.expr(e.Rhs)
		} else {
			e.Lhs = r.expr(e.Lhs)
			r.guarded(opWeigh, &e.Rhs)
		}
	case *ast.ArithmeticOpExpr:
		switch e.Operator {
		case "^":
			return operator(e, opPower, r.expr(e.Lhs), r.expr(e.Rhs))
		case "%":
			return operator(e, opModulo, r.expr(e.Lhs), r.expr(e.Rhs))
		}
		e.Lhs, e.Rhs = r.expr(e.Lhs), r.expr(e.Rhs)
	case *ast.UnaryMinusOpExpr:
		e.Expr = r.expr(e.Expr)
	case *ast.UnaryNotOpExpr:
		e.Expr = r.expr(e.Expr)
	case *ast.UnaryLenOpExpr:
		e.Expr = r.expr(e.Expr)
	}
	return expr
}

func (r *rewriter) function(f *ast.FunctionExpr) {
	r.bind(f.ParList.Names, nil)
	f.Stmts = r.block(f.Stmts)
}

// guarded rewrites operands that may need this operator around them.
func (r *rewriter) guarded(op string, operands ...*ast.Expr) {
	for _, e := range operands {
		safe := *e == nil || numeric(*e) || op == opWeigh && cheap(*e)
		if *e = r.expr(*e); !safe {
			r.wanted = append(r.wanted, guard{op, e})
		}
	}
}

// constructor charges for a new table, and for computed keys before they are used.
func (r *rewriter) constructor(e *ast.TableExpr) ast.Expr {
	var items, keyed []*ast.Field
	for _, field := range e.Fields {
		if field.Value = r.expr(field.Value); field.Key == nil {
			items = append(items, field)
		} else {
			keyed = append(keyed, field)
			r.fieldKey(field)
		}
	}
	made := operator(e, opMade, e, literal(e, len(keyed)))
	if len(items) >= glua.FieldsPerFlush {
		mendLongConstructor(made, items, keyed)
	}
	return made
}

func (r *rewriter) fieldKey(field *ast.Field) {
	single(field.Value)
	field.Key = r.expr(field.Key)
	if _, named := field.Key.(*ast.StringExpr); !named {
		field.Key = operator(field.Key, opKey, field.Key)
	}
}

// mendLongConstructor avoids what the library miscompiles: a keyed field or a call straight after a
// full batch of items. Keyed fields go first, and the last item's values are handed to opMade.
func mendLongConstructor(made *ast.FuncCallExpr, items, keyed []*ast.Field) {
	if len(items) > maxListItems {
		panic("too many items in a constructor")
	}
	e, last := made.Args[0].(*ast.TableExpr), items[len(items)-1]
	if last != e.Fields[len(e.Fields)-1] {
		single(last.Value)
	}
	items = items[:len(items)-1]
	single(items[len(items)-1].Value)
	e.Fields = append(keyed, items...)
	made.Args = append(made.Args, literal(e, len(items)), last.Value)
}

func literal(where ast.PositionHolder, n int) ast.Expr {
	return at(where, &ast.NumberExpr{Value: strconv.Itoa(n)})
}

// operands flattens a..b..c, which the parser nests to the right.
func operands(e *ast.StringConcatOpExpr) []ast.Expr {
	list := []ast.Expr{e.Lhs}
	for next, ok := e.Rhs.(*ast.StringConcatOpExpr); ok; next, ok = e.Rhs.(*ast.StringConcatOpExpr) {
		e, list = next, append(list, next.Lhs)
	}
	return append(list, e.Rhs)
}

func at[T ast.PositionHolder](where ast.PositionHolder, node T) T {
	node.SetLine(where.Line())
	node.SetLastLine(where.LastLine())
	return node
}

func name(where ast.PositionHolder, text string) ast.Expr {
	return at(where, &ast.IdentExpr{Value: text})
}

// operator calls one of ours, with exactly one value for each argument and for the result.
func operator(where ast.PositionHolder, op string, args ...ast.Expr) *ast.FuncCallExpr {
	single(args[len(args)-1])
	return at(where, &ast.FuncCallExpr{Func: name(where, op), Args: args, AdjustRet: true})
}

// passed charges for each of the values that e gives.
func passed(e ast.Expr) ast.Expr {
	return at(e, &ast.FuncCallExpr{Func: name(e, opPass), Args: []ast.Expr{e}})
}

func single(e ast.Expr) {
	if call, ok := e.(*ast.FuncCallExpr); ok {
		call.AdjustRet = true
	}
}

func perform(where ast.PositionHolder, op string, args ...ast.Expr) ast.Stmt {
	return at(where, &ast.FuncCallStmt{Expr: operator(where, op, args...)})
}
