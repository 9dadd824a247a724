// Made from src/runtime/scripts by `npm run minify`. Do not edit.
import { code } from "./call.js";

// prettier-ignore
export const runFacts = code<typeof import("../../runtime/scripts/black-box.js").runFacts>(
  "(function(){return global.$B&&global.$B.facts()})",
);

// prettier-ignore
export const readPart = code<typeof import("../../runtime/scripts/black-box.js").readPart>(
  "(function(a,b,c){var d=require('Storage').read(a)||'';return[d.length,btoa(d.substr(b,c))]})",
);

// prettier-ignore
export const setLogged = code<typeof import("../../runtime/scripts/black-box.js").setLogged>(
  "(function(a,b,c,d,e){b[c]=d;if(e)b[e]++;if(!a)return;var f=a.controls;f[11]=0;f[12]=f[12]?-1:c})",
);

// prettier-ignore
export const identify = code<typeof import("../../runtime/scripts/console.js").identify>(
  "(function(a){var b=[a,process.env.BOARD,process.version,global.$E&&global.$E.v].join();print('@I',b,b)})",
);

// prettier-ignore
export const evaluate = code<typeof import("../../runtime/scripts/console.js").evaluate>(
  "(function(a,b,c){var d;if(E.CRC32(a+c)!==b)a=0;else try{d=[0,eval(c)]}catch(a){d=[''+a]}c=a?JSON.stringify(d):'';c=a+' '+c.length+' '+c;print('@E',E.CRC32(c),c)})",
);

// prettier-ignore
export const runOnlyOn = code<typeof import("../../runtime/scripts/install.js").runOnlyOn>(
  "(function(a,b){if(a.indexOf(process.env.BOARD)>=0)eval(b)})",
);

// prettier-ignore
export const startInstaller = code<typeof import("../../runtime/scripts/install.js").startInstaller>(
  "(function(a,b){if(global.$I&&E.CRC32($I[0])===a&&E.CRC32($I[1])===b)setTimeout(E.toString($I[1].buffer),200);else print('Espalier changed nothing: the file came damaged. Send it again.')})",
);

// prettier-ignore
export const mayInstall = code<typeof import("../../runtime/scripts/install.js").mayInstall>(
  "(function(a){function b(a){var b=require('Storage'),c=b.getStats();return a.reduce(function(a,c){return a+(b.read(c)||'').length},c.freeBytes+c.trashBytes)}var c=a.least,d=process.version.split('v'),e;if(a.boardIds.indexOf(process.env.BOARD)<0)e='this is not the '+a.boardName;else if((+d[0]-c.major||parseInt(d[1],10)-c.minor)<0)e='it needs Espruino '+c.major+'v'+c.minor+' or later';else if(global.$E)e='the old firmware is running. Have the tools reset the board first';else if(b(a.replaced)<a.bytes)e='it needs '+a.bytes+' bytes of Storage. Erase other files from the board';else return!0;delete global.$I;print('Espalier changed nothing: '+e+'.');return!1})",
);

// prettier-ignore
export const lackingModules = code<typeof import("../../runtime/scripts/install.js").lackingModules>(
  "(function(a){var b=(process.env.MODULES||'').split(',');return a.filter(function(a){return b.indexOf(a)<0&&!require('Storage').read(a)})})",
);

// prettier-ignore
export const mayRequire = code<typeof import("../../runtime/scripts/install.js").mayRequire>(
  "(function(a){function b(a){var b=(process.env.MODULES||'').split(',');return a.filter(function(a){return b.indexOf(a)<0&&!require('Storage').read(a)})}var c=b(a).join();if(!c)return!0;delete global.$I;print('Espalier changed nothing: this board lacks the module '+c+'.');return!1})",
);

// prettier-ignore
export const writeFiles = code<typeof import("../../runtime/scripts/install.js").writeFiles>(
  "(function(a){function b(a){for(var b=0;b<a.length;b++)require('Storage').erase(a[b])}function c(a){if(require('Storage').getFree()<a)require('Storage').compact()}function d(a,b){return(require('Storage').read(a)||b)===b}function e(a,b,c){for(var d=require('Storage'),e=0;e<c.size;e+=256){E.kickWatchdog();var f=b.substr(c.at+e,Math.min(256,c.size-e));d.write(a,f,e,c.size)}if(E.CRC32(d.read(a)||'')!==c.crc)throw'its flash did not keep '+a}function f(a){for(var b=require('Storage'),c=0;c<a.length;c++){var d=btoa(b.read(a[c])||'');if(d){b.erase(a[c]);b.write(a[c],atob(d))}}}function g(a){print('Espalier is not installed, and the board has no program: '+a);reset()}var h=require('Storage'),i=E.toString($I[0].buffer);delete global.$I;try{b(a.replaced);c(a.bytes);for(var j=0;a.resetCode&&j<a.resetFiles.length;j++)if(d(a.resetFiles[j],a.resetCode)){h.write(a.resetFiles[j],a.resetCode);break}try{e('espalier.js',i,a.firmware)}catch(b){h.erase('espalier.js');h.compact();e('espalier.js',i,a.firmware)}f(a.settings);h.compact();e('espalier.tree'+1,i,a.tree);if(a.countsDown)e('espalier.warm','1',{at:0,size:1,crc:E.CRC32('1')});return!0}catch(a){g(a);return!1}})",
);

// prettier-ignore
export const tryOut = code<typeof import("../../runtime/scripts/install.js").tryOut>(
  "(function(a,b,c,d){function e(a,b,c){for(var d=require('Storage'),e=0;e<c.size;e+=256){E.kickWatchdog();var f=b.substr(c.at+e,Math.min(256,c.size-e));d.write(a,f,e,c.size)}if(E.CRC32(d.read(a)||'')!==c.crc)throw'its flash did not keep '+a}function f(a){print('Espalier is not installed, and the board has no program: '+a);reset()}eval(b);setTimeout(function(){var g='the firmware did not start';global.$I=function(a){g=a&&a.error};if(global.$E)global.$E(c,d);delete global.$I;try{if(g)throw g;e(a,b,{at:0,size:b.length,crc:E.CRC32(b)})}catch(b){require('Storage').erase(a);return f(b)}print('Espalier is installed. The robot is stopped.')},200)})",
);

// prettier-ignore
export const takeRingBack = code<typeof import("../../runtime/scripts/lend-ring.js").takeRingBack>(
  "(function(){if(global.$L)global.$L.giveBack()})",
);

// prettier-ignore
export const lendRing = code<typeof import("../../runtime/scripts/lend-ring.js").lendRing>(
  "(function(a,b,c,d,e,f,g){function h(a,b,c,d){var e=a.controls,f=5e3/a.build().tickMs|0,g=function(b,c){var h=a.pool[0];e[16]=b|0;if(c&1){if(d)d();d=0;if(!h&&!e[14]){e[11]=0;e[12]=-1}e[14]=f}e[17]=c&2&&h&&e[7]&&2;if(!e[17])i(1,g.piece())};g.piece=function(){var d=e[16],f=e[8]-d;if(d<0)e[11]=0;return JSON.stringify([d,f,e[15],d>=0&&f>0&&f<=c?btoa(j(b,c,d,Math.min(f,30))):a.id])};g.controls=e;for(var h=8;h<18;h++)e[h]=0;return g}function i(a,b,c){b=a+' '+b.length+' '+b.substr(c,200);print('@E',E.CRC32(b),b)}function j(a,b,c,d){c%=b;return E.toString(new Uint8Array(a,2*c,2*Math.min(d,b-c)))}function k(){clearInterval(w);if(s)b.swapStep(s);n.forEach(function(a,c){return b.calls[c]=a});c.show=o;b.start=p;b.load=q;delete global.$L}function l(){if(!a[0]||!r){m[11]=0;m[12]=-1;m[13]=b.fault?b.fault.node+2:0}r=a[0]}var m=[],n=[],o=c.show,p=b.start,q=b.load,r,s,t={id:d,pool:a,controls:m,build:function(){return{tickMs:e}},machine:{calls:b.calls,swapStep:function(a){return s=b.swapStep(a)}}},u=new ArrayBuffer(g),v=global.$L=h(t,u,f);v.board=t;v.ring=u;v.giveBack=k;b.calls.forEach(function(a,b){return n[b]=a});l();c.show=function(a){if(o)o(a);l()};b.start=function(a,b){m[2]=+!!b;p(a,b)};b.load=function(a,b,c){k();q(a,b,c)};var w=setInterval(function(){if(m[17])k();m[17]=1},5e3);h=0})",
);

// prettier-ignore
export const logIntoLoan = code<typeof import("../../runtime/scripts/lend-ring.js").logIntoLoan>(
  "(function(a,b,c,d,e,f,g,h){function i(a,b,c,d,e,f,g){function h(a,b){for(var c=0,e=void 0;c<b;c+=e){var f=s[8]%d;e=Math.min(b-c,d-f);u.set(new Uint16Array(a.buffer,a.byteOffset+2*c,e),f);s[8]+=e}}function i(){var a=s[8]++;u[a%d]=0;m.set([s[12],a-s[10],s[2]|0,s[13]]);h(m,2*m.length);h(l,2*x);s[10]=a;s[11]=s[8]+d/6;s[12]=0;g()}function j(){s[15]=100*((b.now()-l[1])%4294967296)|0}function k(){s[14]--;z=l[0]!==2;if(y!==s[16])setTimeout(j,0);y=s[16]}function o(a){if(s[14])k();else z=l[0]===1;if(z){if(s[8]>=s[11])i();n(4,a|0);e()}return w(a)}function p(a,b){var c=a();if(z){f();var d=c+1|0;if(d!==m[5])n(5,d);n(6,b)}return c}function q(a){a();if(z)g()}function r(){x=s[3];z=!1;if(x&&x*5<=d){w=a.machine.swapStep(o);t.forEach(function(a,b){if(b>=8)t[b]=p.bind(0,a,b)})}}var s=a.controls,t=a.machine.calls,u=new Uint16Array(c,0,d),v=a.load,w,x,y,z;l=a.pool;m=new Int32Array(c,2*d);n=function(a,b){var c=b-m[a]+256|0;m[a]=b;if(c>>>9|a>>6){u[s[8]++%d]=32768|a;u[s[8]++%d]=c;c>>=16}else c|=a<<9;u[s[8]++%d]=c};[1,2,4].forEach(function(a){t[a]=q.bind(0,t[a])});a.load=function(a,b,c){v(a,b,c);r()};r()}function j(a,b){return l[b]||n(a,l[a])}function k(a){return l[a]===m[a]||n(a,l[a])}var l,m,n;if(!a)return;var o=a.controls;o[3]=d;if(o[2]===void 0)o[2]=+c;i(a.board,b,a.ring,e,function(){return f.forEach(function(a){return a[1]?j(a[0],a[1]):k(a[0])})},function(){return g.forEach(k)},function(){return h.forEach(k)});i=0})",
);

// prettier-ignore
export const stopMotorChip = code<typeof import("../../runtime/scripts/motor-chip.js").stopMotorChip>(
  "(function(a,b,c,d,e){var f=new I2C;f.setup({scl:a,sda:b});if(e)poke32(e.address,e.value);pinMode(a,'input_pullup');for(var g=0;g<d.length;g++)try{if(digitalRead(a))f.writeTo(c,d[g],0,0)}catch(a){}})",
);

// prettier-ignore
export const startFirmware = code<typeof import("../../runtime/scripts/start-up.js").startFirmware>(
  "(function(a){var b=require('Storage').read('espalier.js')||'';if(E.CRC32(b)===a)setTimeout(b,0)})",
);

// prettier-ignore
export const roomWithout = code<typeof import("../../runtime/scripts/storage.js").roomWithout>(
  "(function(a){var b=require('Storage'),c=b.getStats();return a.reduce(function(a,c){return a+(b.read(c)||'').length},c.freeBytes+c.trashBytes)})",
);

// prettier-ignore
export const makeRoom = code<typeof import("../../runtime/scripts/storage.js").makeRoom>(
  "(function(a){if(require('Storage').getFree()<a)require('Storage').compact()})",
);

// prettier-ignore
export const eraseFiles = code<typeof import("../../runtime/scripts/storage.js").eraseFiles>(
  "(function(a){for(var b=0;b<a.length;b++)require('Storage').erase(a[b])})",
);

// prettier-ignore
export const rewriteFiles = code<typeof import("../../runtime/scripts/storage.js").rewriteFiles>(
  "(function(a){for(var b=require('Storage'),c=0;c<a.length;c++){var d=btoa(b.read(a[c])||'');if(d){b.erase(a[c]);b.write(a[c],atob(d))}}})",
);

// prettier-ignore
export const isFreeFor = code<typeof import("../../runtime/scripts/storage.js").isFreeFor>(
  "(function(a,b){return(require('Storage').read(a)||b)===b})",
);

// prettier-ignore
export const openFile = code<typeof import("../../runtime/scripts/storage.js").openFile>(
  "(function(a,b){var c=0;global.$W=function(d,e){e=atob(e).substr(c-d);if(e)require('Storage').write(a,e,c,b);c+=e.length}})",
);

// prettier-ignore
export const closeFile = code<typeof import("../../runtime/scripts/storage.js").closeFile>(
  "(function(a){delete global.$W;return E.CRC32(require('Storage').read(a)||'')})",
);

// prettier-ignore
export const isWrittenToItsEnd = code<typeof import("../../runtime/scripts/storage.js").isWrittenToItsEnd>(
  "(function(a){var b=require('Storage').read(a);return!!b&&b.charCodeAt(b.length-1)<255})",
);

// prettier-ignore
export const pauseFor = code<typeof import("../../runtime/scripts/tuning.js").pauseFor>(
  "(function(a,b,c){a(6);var d=b[6];setTimeout(function(){if(a()===3&&b[6]===d)a(5)},c)})",
);

// prettier-ignore
export const wordsAt = code<typeof import("../../runtime/scripts/tuning.js").wordsAt>(
  "(function(a,b){return b.map(function(b){return a[b]})})",
);

// prettier-ignore
export const turnWheels = code<typeof import("../../runtime/scripts/wheels.js").turnWheels>(
  "(function(a,b,c,d,e){if(a()!==5)return;setTimeout(function(){if(a()===5)b.stop()},e);b.drive(c,d)})",
);

// prettier-ignore
export const showOutput = code<typeof import("../../runtime/scripts/wheels.js").showOutput>(
  "(function(a,b,c,d,e){if(a()!==5)return;setTimeout(function(){if(a()===5)b.stop()},e);b.output(c,d)})",
);
