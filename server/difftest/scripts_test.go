package difftest

import (
	"crypto/sha1"
	"fmt"
	"strings"
)

func sha(script string) string { return fmt.Sprintf("%x", sha1.Sum([]byte(script))) }

// relays run the command that is their arguments.
var relays = []string{
	"return redis.call(unpack(ARGV))",
	"return redis.pcall(unpack(ARGV))",
	"return {pcall(redis.call, unpack(ARGV))}",
	"redis.setresp(3) return redis.call(unpack(ARGV))",
	"#!lua\nreturn redis.call(unpack(ARGV))",
	"#!lua flags=no-writes\nreturn redis.call(unpack(ARGV))",
}

// scripts are run with generated keys and arguments.
var scripts = []string{
	"return {KEYS, ARGV}",
	"return redis.call('GET', KEYS[1])",
	"return redis.call('SET', KEYS[1], ARGV[1] or 1.5)",
	"redis.call('RPUSH', KEYS[1], #ARGV) return redis.call('LRANGE', KEYS[1], 0, 3)",
	"return redis.pcall('INCRBY', KEYS[1], ARGV[1])",
	"return redis.call('EXISTS', '{c}t1') + redis.call('EXISTS', KEYS[1])",
	"return redis.call('MGET', KEYS[1], '{c}t1')",
	"return redis.call('GET', '{a}t1')",
	"#!lua\nredis.call('EXISTS', '{c}t1') return redis.call('EXISTS', '{b}t1')",
	"#!lua flags=allow-cross-slot-keys,no-writes\nredis.call('EXISTS', '{c}t1') return redis.call('EXISTS', '{b}t1')",
	"#!lua flags=no-writes\nreturn redis.call('DEL', KEYS[1])",
	"#!lua flags=no-cluster\nreturn 1",
	"#!lua flags=fast\nreturn 1",
	"#!lua name=x\nreturn 1",
	"#!python\nreturn 1",
	"#!lua",
	"return cjson.encode(ARGV)",
	"return redis.call('MULTI')",
	"return (",
}

// programs try the language and its libraries. Each runs in RESP2 and RESP3.
var programs = []string{
	"return {1, 2.9, -2.9, 'x', true, false, 1e30, nil, 5}",
	"redis.setresp(3) return {true, false}",
	"return {{ok='fine'}, {err='E bad'}, {double=1.5}, {big_number='123'}, {map={a=1}}, {set={a=true}}, {verbatim_string={format='md', string='x'}}}",
	"return {err='MY own'}", "return {err='bare'}", "return {err=''}", "return {ok='a\\r\\nb'}", "return function() end",
	"return redis.error_reply('oops')", "return redis.error_reply('MY oops')", "return redis.error_reply('-X')", "return redis.error_reply()",
	"return redis.status_reply('fine')", "return redis.sha1hex('abc')", "return redis.sha1hex()",
	"error('boom')", "error({err='MY boom'})", "error('bare', 0)", "error()", "error({})", "error(12)", "\n\nassert(false)", "assert(nil, 'why')",
	"return redis.call()", "return redis.pcall('get', {})", "return redis.call('nope')", "return redis.call('get')", "return redis.call('object', 'x')",
	"return redis.pcall('incrby', 'k', 'x').err", "local function f() redis.call('incrby', 'k', 'x') end\nf()",
	"return {redis.call('echo', 0.1), redis.call('echo', 1e15), redis.call('echo', 2^53), redis.call('echo', -3), redis.call('echo', 1e100)}",
	"redis.setresp(4)", "redis.log(9, 'x')", "redis.log(redis.LOG_DEBUG, 'x', 1)", "redis.set_repl(9)", "return redis.replicate_commands()",
	"return {redis.REDIS_VERSION, redis.REDIS_VERSION_NUM, redis.REPL_ALL, redis.LOG_WARNING, _VERSION}",
	"x = 1", "return x", "redis.call = nil", "_G.x = 1", "rawset(_G, 'x', 1)", "setmetatable(_G, nil)", "function f() end", "string.x = 1", "KEYS = 1",
	"getmetatable('').__index = nil", "return io", "return require", "return dofile", "return print", "return debug",
	"return {tostring(1/3), tostring(1e15), tostring(2^31), tostring(-0.5), tostring(1e-5), 1e100 .. '', 10/2 .. '', tostring(1/0), tostring(nil)}",
	"return {tonumber('010'), '010' + 1, 010, tonumber('0x1f'), tonumber(' 5 '), tonumber('z', 36), tonumber('1e2'), tonumber('') == nil, tonumber('1_0') == nil}",
	"return {5 % 3, -5 % 3, 5 % -3, 2^10, 7/2, -'2', #'abc', 'a' < 'b', 1 == '1'}",
	"return 'a' + 1", "return {} .. 'a'", "return nil < 1", "local t return t.x", "local t t.x = 1", "local f f()", "local t = {} t[nil] = 1",
	"local n = 0 local function f() n = n + 1 end pcall(error, 'x') f() f() return n",
	"local f pcall(function() local n = 7 f = function() return n end error('x') end) local a, b, c = 1, 2, 3 return f()",
	"return {pcall(error, 'x', 0)}", "return {pcall(function(...) return ... end, 1, 2)}", "return {xpcall(function() error('x', 0) end, function(e) return e .. '!' end)}",
	"return {select('#', 1, nil), select(2, 'a', 'b', 'c'), select(-1, 'a', 'b')}", "return {unpack({1, 2, 3}, 2)}", "return unpack({}, 1, 9000)",
	"local a, b, t = 1, 2, {} a, b = b, a t[a], t.x, a = a, b return {t[2], t.x, a == nil, b}",
	"local t = {n = 1} function t:add(k) self.n = self.n + k return self end function t.get() return t.n end return t:add(2):add(3).get()",
	"local function fib(n) if n < 2 then return n end return fib(n - 1) + fib(n - 2) end return fib(15)",
	"local function loop(n) if n == 0 then return 'done' end return loop(n - 1) end return loop(100000)",
	"local s = 0 for i = 10, 1, -3 do s = s + i end for i = '1', '2' do s = s + i end repeat local z = s s = s - 1 until z < 20 while true do break end return s",
	"local t = setmetatable({}, {__index = function(_, k) return k .. '!' end, __newindex = function(t, k, v) rawset(t, k, v * 2) end}) t.a = 2 return {t.a, t.b}",
	"local t = setmetatable({}, {__add = function() return 1 end, __concat = function() return 'c' end, __call = function(_, x) return x end, " +
		"__tostring = function() return 's' end}) return {t + 1, 'a' .. 'b' .. t, t(5), tostring(t)}",
	"local t = {1, 2, 3, x = 4, y = 5} local n = 0 for k, v in pairs(t) do n = n + v t[k] = nil end return {n, next(t) == nil, #t}",
	"local t = {} t[0] = 1 t[-1] = 2 t[1.5] = 3 t[1] = 4 t[5000000] = 5 local n = 0 for _, v in pairs(t) do n = n + v end return {n, #t}",
	"local t = {} t[0] = 1 t.a = 2 local n = 0 for _, v in pairs(t) do n = n + v end return n",
	"local t = {3, 1, 2} table.sort(t) table.insert(t, 4) table.insert(t, 1, 0) return {table.remove(t), table.remove(t, 1), table.concat(t, '-'), table.getn(t), table.maxn(t)}",
	"local t = {'b', 'c', 'a'} table.sort(t, function(a, b) return a > b end) return t", "return table.concat({1, {}})", "table.sort({1, 'a'})",
	"local r = {} for i, v in ipairs({'a', 'b', nil, 'd'}) do r[i] = v end return r",
	"return {('abc'):upper(), ('AbC\\200'):lower(), ('abc'):reverse(), ('ab'):rep(2), ('hello'):sub(2, -2), ('hello'):sub(-30), string.char(65, 0), ('abc'):byte(1, -1)}",
	"return string.format('%d %5d %-5d| %05.1f %x %X %o %e %g %g %s %5s %-5s| %.2s %q %c %%', 3.7, 42, 42, 3.14159, 255, 255, 8, 12345.678, 1e20, 0.1, 1.5, 'é', 'b', 'xyz', 'a\"\\n', 65)",
	"return string.format('%y', 1)", "return string.format('%d', 'x')", "return string.format('%s')", "return string.rep()",
	"return {string.find('hello', 'l'), string.find('a.b', '.', 1, true), string.find('hello', '(l+)(o)')}", "return {string.find('abc', 'x') == nil, string.find('abc', '', 10)}",
	"return {string.match('key:123:x', '^(%a+):(%d+)'), string.match('  trim  ', '^%s*(.-)%s*$'), string.match('f(a(b))c', '%b()'), string.match('abc', '()b()')}",
	"return {string.match('THE (quick) fox', '%f[%a]%l+'), string.match('abab', '(ab)%1'), string.match('a]-', '[]-]+'), string.match('x%y', '[^%%x]'), string.match('ab', 'a?c?b')}",
	"local r = {} for k, v in string.gmatch('a=1, b=2', '(%w+)=(%w+)') do r[#r + 1] = k .. v end for w in ('a,,b'):gmatch('[^,]*') do r[#r + 1] = w end return r",
	"return {(('abc'):gsub('%w', '%0%0')), (('abc'):gsub('', '-')), (('a b'):gsub('(%w) (%w)', '%2 %1')), (('abc'):gsub('%w', {a = 1, b = false})), ('aaa'):gsub('a', string.upper, 2)}",
	"return {('aaa'):gsub('^a', 'b')}", "return {('abc'):gsub('b*', 'x')}", "return ('a'):find('[a')", "return ('a'):match('(a')", "return ('a'):gsub('a', '%2')",
	"return {math.floor(-1.5), math.ceil(1.2), math.max(1, 5, 3), math.min(2, '1'), math.abs(-2), math.sqrt(16), math.pow(2, 8), math.fmod(7, 3), math.log10(1000), tostring(math.pi)}",
	"local r = {} for _, f in ipairs{'exp', 'log', 'log10', 'sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'sinh', 'cosh', 'tanh'} do " +
		"for _, x in ipairs{1e-9, 0.3, 0.999, 1, 7.5, 300} do local y = math[f](x) r[#r + 1] = y == y and tostring(y) end end return r",
	"return {redis.call('echo', 2^0.5), redis.call('echo', 1.07^2.5), redis.call('echo', math.exp(1)), redis.call('echo', math.atan2(-1, -2)), 8^(1/3), math.log(8) / math.log(2)}",
	"math.randomseed(42) return {math.random(100), math.random(5, 10), tostring(math.random())}", "return math.random(0)",
	"return {bit.band(12, 10), bit.bor(1, 2, 4), bit.bxor(5, 1), bit.bnot(0), bit.lshift(1, 31), bit.rshift(-1, 28), bit.arshift(-16, 2), bit.tohex(255), bit.tohex(-1, -4), bit.tobit(2^32 + 1)}",
	"return {cjson.encode({1, 'a/b', {x = true}, {}, cjson.null, 0.1, 1e15}), cjson.encode('\\1\\n\\127\\200'), cjson.encode({[3] = 1}), cjson.encode({[0] = 1}), cjson.encode(nil)}",
	"return cjson.encode({[100] = 1})", "return cjson.encode(0/0)", "return cjson.encode(type)", "local t = {} t[1] = t return cjson.encode(t)",
	`local v = cjson.decode(' {"a": [1, 2.5e1, "\\u00e9\\ud83d\\ude00\\n", null, true], "b": {}} ') return {v.a[2], v.a[3], v.a[4] == cjson.null, v.a[5], #v.a, type(v.b)}`,
	"return cjson.decode('{')", "return cjson.decode('[1,]')", "return cjson.decode('1 2')", "return cjson.decode('')", `return cjson.decode('"\\q"')`,
	"local t = {" + strings.Repeat("7, ", 50) + "x = {}, y = {}, 8, z = {}} return {#t, t[1], t[2], t[51]}",
	"local t = {" + strings.Repeat("7, ", 50) + "unpack({1, 2})} return {#t, t[1], t[51]}",
	"local t = {" + strings.Repeat("7, ", 24000) + "8} return {#t, t[1], t[24001]}",
	"local t = {x = 1, unpack({1, 2})} local u = {unpack({1, 2}), x = 1, 3} return {#t, #u, u[2]}",
	"local function f() return 1 end local f = function() return f() + 1 end return f()",
	"local r = {} for i = 1, 3 do local j = i r[i] = function() j = j + 1 return i + j end end return {r[1](), r[1](), r[3]()}",
	"local r = {} for i = 1, 3 do local j = i r[i] = function() return j end if i == 2 then break end end local a, b = 8, 9 return {r[1](), r[2]()}",
	"local a, b = nil, 2 a = a or b and 3 b = not a or b local c = (a == 3) and (b or 1) or 0 local a = a + 1 return {a, b, c}",
	"local function f(...) local a, b = ... return (...), select('#', ...), b end return {f(5, 6, 7)}",
	"return {'\\65\\066\\n', [[a\nb]], [==[]]]==], 0x10, 1e2, .5 * 4} --[[ note ]]",
	"local n = 0 for i = 1, 0 do n = 1 end for i = 0.5, 1.6, 0.5 do n = n + i end return {n, tostring(5 % 0 ~= 5 % 0), tostring(-0.0), 2^53 % 7}",
	"local t = {} for i = 1, 5 do t[i] = i end t[5] = nil t[#t] = nil table.insert(t, nil) table.insert(t, 9) return t",
	"return loadstring('return 1 + 1')()", "return loadstring('(') == nil",
	"redis.setresp(3) redis.call('hset', 'h', 'a', 1) redis.call('zadd', 'z', 1.5, 'a') return {redis.call('hgetall', 'h'), redis.call('zscore', 'z', 'a'), redis.call('get', 'none') == nil}",
	"redis.call('del', 's') redis.call('sadd', 's', 1, 2, 3) redis.call('mset', 'w1', 'z', 'w2', 'b') return redis.call('sort', 's', 'by', 'w*', 'alpha', 'desc', 'get', 'w*', 'get', '#')",
	"redis.call('del', 's') redis.call('sadd', 's', 'b', 'c', 'a') redis.call('sort', 's', 'by', 'nosort', 'store', 'l') return redis.call('lrange', 'l', 0, -1)",
	"redis.call('del', 'l') redis.call('rpush', 'l', 'b', 'c', 'a') return redis.call('sort', 'l', 'by', 'nosort', 'desc', 'limit', 1, 5)",
	"return redis.call('blpop', 'none', 0)",
}
