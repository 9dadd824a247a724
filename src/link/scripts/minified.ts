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
  "(function(a,b,c,d){var e=global.$B.controls;a[b]=c;if(d)a[d]++;e[11]=0;e[12]=e[12]?-1:b})",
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
export const stopMotorChip = code<typeof import("../../runtime/scripts/motor-chip.js").stopMotorChip>(
  "(function(a,b,c,d,e){var f=new I2C;f.setup({scl:a,sda:b});if(e)poke32(e.address,e.value);pinMode(a,'input_pullup');for(var g=0;g<d.length;g++)try{if(digitalRead(a))f.writeTo(c,d[g],0,0)}catch(a){}})",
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
export const turnWheels = code<typeof import("../../runtime/scripts/wheels.js").turnWheels>(
  "(function(a,b,c,d,e){if(a()!==5)return;setTimeout(function(){if(a()===5)b.stop()},e);b.drive(c,d)})",
);

// prettier-ignore
export const showOutput = code<typeof import("../../runtime/scripts/wheels.js").showOutput>(
  "(function(a,b,c,d,e){if(a()!==5)return;setTimeout(function(){if(a()===5)b.stop()},e);b.output(c,d)})",
);
