import { beforeAll, expect, test } from "vitest";
import { shrink } from "../../src/firmware/shrink.js";
import { tokenise } from "../../src/firmware/tokenise.js";
import { describeOnEach, PICO, PICO_2V25 } from "../support/board-kinds.js";

const KEYWORDS = `if else do while for break continue function return var let const this throw try
  catch finally true false null undefined new in instanceof switch case default delete typeof void
  debugger class extends super static of`.split(/\s+/);
const BINARY = "== === != !== <= << >= >> >>> && ||".split(" ");
const ASSIGNING = "<<= >>= >>>= += -= *= /= %= &= |= ^=".split(" ");
const EVERY_BYTE = btoa(
  String.fromCharCode(...Array(256).keys())
    .repeat(2)
    .slice(0, 300),
);

/** Bodies of functions, in ASCII as the minifier leaves them. Node gives what each must return. */
// prettier-ignore
const CASES = {
  "keywords as keys": `var o={${KEYWORDS.map((word, n) => `${word}:${n}`)}};return[Object.keys(o),${KEYWORDS.map((word) => `o.${word}`)}]`,
  "keywords within names": "var iffy=1,_do=2,new$=3,in1=4;return[iffy,_do,new$,in1,typeof iffy,void _do===undefined]",
  operators: `var n;return[${BINARY.flatMap((each) => [`-9${each}2`, `2${each}"2"`])},${ASSIGNING.map((each) => `(n=-22,n${each}4)`)}]`,
  "signs in a row": "var a=5,b=2;return[a+ +b,a- -b,a++ +b,a+ ++b,a-- -b,a- --b,a+-b,- -a,a-->b,a<! --b,b++>=a--]",
  statements: `var s="",i=0;do i++;while(i<2);for(var k in{a:1,b:2})if(k=="a")continue;else s+=k;
    switch(i){case 1:s+=1;case 2:s+=2;break;default:s+=3}try{throw 7}catch(e){s+=e}finally{s+=8}
    var o={a:1};delete o.a;return[s,"a"in o,0 in[1],[]instanceof Array,new Array(2).length]`,
  regexes: String.raw`return[/if|==/.test("a==b"),"a in b".replace(/ in /g,"&&"),/=/.test("="),/\/+/.exec("a//")[0],/["']/.test("'"),/A/i instanceof RegExp,typeof/a/,/\xe9/.test("\xe9")]`,
  "division next to regexes": `var a=12,g=2,i=3,o={n:18};a/=2;
    return[a/g/i,(a)/g,[a][0]/g,o.n/g/i,a/ /b/.exec("ab").index,true/g,1&&/a/g.test("a"),a!=/=/.test("=")]`,
  "texts that look like code": String.raw`return["if","==",'var a = "b"',"a  in  b","/* c */","// d","\"else\\",""]`,
  "texts with high bytes": String.raw`return"\x8a\xa3\xd1\xd2\xff\0\xe9z".split("").map(function(c){return c.charCodeAt(0)})`,
  templates: "var a=2,b=3;return[`if`,`a == ${a==b} in ${ typeof a } `,`${a>=b?`do`:`${b<<1} else`}!`]",
  numbers: "return[.5,5e3,1e-0,0x1f,255,256,65536,4294967296,1..toString(),2 .toString(),1.5.toString(),typeof 1,1?.5:0]",
  "getters and setters": `var o={get a(){return this.n+1},set a(v){this.n=v},get:1,set:2};o.a=4;return[o.a,o.get,o.set]`,
  classes: `class A{constructor(n){this.n=n}twice(){return 2*this.n}static make(){return new A(1)}}
    class B extends A{constructor(){super(4)}size(){return this.n}}return[A.make().twice(),new B().size(),new B instanceof A]`,
  "arrows and blocks": "let s=0;for(const n of[1,2])s+=n;var o={n:5,f:function(){return(()=>this.n)()}};return[s,o.f(),[1].map(n=>n>=1),null??3]",
  "functions kept in RAM": String.raw`function f(a){"ram";var o={if:1};return typeof a=="string"?o.if+ +a:a in[0]&&/=/.test("=\xe9")}return[f("2"),f(0)]`,
  "the machine code": `function f(){return atob("${EVERY_BYTE}")}var s=f();return[s.length,btoa(s)=="${EVERY_BYTE}",atob("aWY=")]`,
};

/** Espruino differs from Node in these, and must differ alike. */
const UNLIKE_NODE = {
  labels: "var n=0;outer:for(;n<3;n++)for(;;)continue outer;return n",
  "a keyword before a division": "var o={in:8};return o.in/2",
  "a getter named by a keyword": "return{get default(){return 1}}.default",
  "a slash in a regex's class": 'return/[/]in/.test("/in")',
  "a text beyond Latin-1": String.raw`return["\u20ac".length,"\u20ac".charCodeAt(0)]`,
};

const programOf = (body) => `(function(){${body.replace(/\n */g, "")}})()`;

describeOnEach([PICO, PICO_2V25], "code that is stored as tokens", (kind) => {
  let board;

  beforeAll(() => {
    board = kind.make().run(kind.bootMs);
  });

  /** From flash, as the firmware runs. */
  function outcomeOf(code) {
    board.evaluate(`require("Storage").write("code",atob("${btoa(code)}"))`);
    try {
      return board.evaluate('eval(require("Storage").read("code"))');
    } catch (error) {
      return /^Espruino threw "\w*Error/.exec(error.message)[0];
    }
  }

  function bothOutcomesOf(body) {
    const text = programOf(body);
    const tokens = tokenise(text, EVERY_BYTE);
    expect(tokens.length).toBeLessThan(text.length);
    return { text: outcomeOf(text), tokens: outcomeOf(tokens) };
  }

  test.each(Object.keys(CASES))("gives what its text gives, and Node: %s", (name) => {
    const expected = eval(programOf(CASES[name]));
    expect(bothOutcomesOf(CASES[name])).toEqual({ text: expected, tokens: expected });
  });

  test("may end a function with a bare `return`, once it has been minified", async () => {
    const code = await shrink(`function f(a) { a++; return; }
      function g(a) { a++; if (a) return undefined; }
      global.results = [typeof f(1), typeof g(1)];`);
    for (const stored of [code, tokenise(code, EVERY_BYTE)])
      expect(outcomeOf(`delete global.results;${stored};results`)).toEqual([
        "undefined",
        "undefined",
      ]);
  });

  test.each(Object.keys(UNLIKE_NODE))("gives what its text gives: %s", (name) => {
    const { text, tokens } = bothOutcomesOf(UNLIKE_NODE[name]);
    expect(tokens).toEqual(text);
  });
});
