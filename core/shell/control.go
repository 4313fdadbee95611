package shell

import (
	"errors"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

func (sh *shell) binary(cmd *syntax.BinaryCmd) int {
	if isPipe(cmd) {
		return sh.pipeline(cmd)
	}
	if sh.holds(func() int { return sh.run(cmd.X) }) == (cmd.Op == syntax.AndStmt) && sh.jump == noJump {
		sh.run(cmd.Y)
	}
	return sh.status
}

func (sh *shell) allHold(stmts []*syntax.Stmt) bool {
	return sh.holds(func() int { return sh.runAll(stmts) })
}

func (sh *shell) ifClause(cmd *syntax.IfClause) int {
	for ; cmd != nil; cmd = cmd.Else {
		if len(cmd.Cond) == 0 || sh.allHold(cmd.Cond) || sh.jump != noJump {
			return sh.runAll(cmd.Then)
		}
	}
	return 0
}

func (sh *shell) caseClause(cmd *syntax.CaseClause) int {
	subject := sh.literal(cmd.Word)
	for _, item := range cmd.Items {
		if item.Op != syntax.Break {
			return sh.abort(errors.New("case: only ;; can end a branch"))
		}
		if slices.ContainsFunc(item.Patterns, func(w *syntax.Word) bool { return sh.matches(subject, w) }) {
			sh.status = statusOf(sh.jump == noJump)
			return sh.runAll(item.Stmts)
		}
	}
	return statusOf(sh.jump == noJump)
}

func (sh *shell) whileClause(cmd *syntax.WhileClause) int {
	return sh.loop(cmd.Do, func() bool { return sh.allHold(cmd.Cond) != cmd.Until })
}

func (sh *shell) forClause(cmd *syntax.ForClause) int {
	if cmd.Select {
		return sh.abort(errors.New("select is not supported; ask with: read -p QUESTION NAME"))
	}
	if loop, ok := cmd.Loop.(*syntax.CStyleLoop); ok {
		return sh.loop(cmd.Do, sh.counter(loop))
	}
	return sh.loop(cmd.Do, sh.iterator(cmd.Loop.(*syntax.WordIter)))
}

func (sh *shell) counter(loop *syntax.CStyleLoop) (next func() bool) {
	step := loop.Init
	return func() bool {
		if step != nil {
			sh.arithmetic(step)
		}
		step = loop.Post
		return loop.Cond == nil || sh.arithmetic(loop.Cond) != 0
	}
}

func (sh *shell) iterator(loop *syntax.WordIter) (next func() bool) {
	items := sh.params
	if loop.InPos.IsValid() {
		items = sh.fields(loop.Items...)
	}
	return func() bool {
		if len(items) == 0 {
			return false
		}
		sh.check(sh.assign(loop.Name.Value, text(items[0])))
		items = items[1:]
		return true
	}
}

// loop runs body for as long as next says so, and serves break and continue.
func (sh *shell) loop(body []*syntax.Stmt, next func() bool) (status int) {
	sh.loops++
	defer func() { sh.loops-- }()
	for next() && sh.jump == noJump {
		status = sh.runAll(body)
		if sh.jump == continueLoop && sh.levels == 1 {
			sh.jump = noJump
		}
		if sh.jump != noJump {
			break
		}
	}
	if sh.jump == breakLoop || sh.jump == continueLoop {
		if sh.levels--; sh.levels == 0 {
			sh.jump = noJump
		}
	}
	if sh.jump != noJump {
		return sh.status
	}
	return status
}

func (sh *shell) calculate(exprs ...syntax.ArithmExpr) int {
	value := 0
	for _, expr := range exprs {
		value = sh.arithmetic(expr)
	}
	return statusOf(value != 0)
}

func (sh *shell) define(cmd *syntax.FuncDecl) int {
	if sh.full() {
		return sh.abort(errTooManyVariables)
	}
	if cmd.Name != nil {
		sh.functions[cmd.Name.Value] = cmd.Body
	}
	return 0
}

// callWith runs a function or a sourced script with its own parameters and locals, and serves return.
func (sh *shell) callWith(params []string, body func() int) int {
	outerParams, outerLocals, locals := sh.params, sh.locals, new([]savedVariable)
	sh.params, sh.locals = params, locals
	defer func() {
		sh.restore(*locals)
		sh.params, sh.locals = outerParams, outerLocals
	}()
	status := body()
	if sh.jump == returnFromCall {
		sh.jump = noJump
	}
	return status
}
