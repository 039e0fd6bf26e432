// The panel in the chat, used as a musician would. With MOONDUST_SCREENSHOTS set to a folder, it also takes pictures.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { startBrowser, startChat, type Chat } from "./chat.js";

const browser = await startBrowser();
after(() => browser.close());

const button = (chat: Chat, name: string) => chat.panel.getByRole("button", { name, exact: true });
const settings = (chat: Chat) => chat.call("read_current_sound");

async function press(chat: Chat, name: string, answer: string): Promise<void> {
  await button(chat, name).press("Enter");
  await chat.panel.getByRole("status").getByText(answer).waitFor();
}

/** Waits until the browser is playing a sound, has it decode that, and measures the file with the command. */
async function measurePlaying(chat: Chat): Promise<{ lufs: number; centroidHz: number }> {
  const { url, seconds } = await chat.panel.locator("audio").evaluate(async (player: HTMLAudioElement) => {
    while (player.paused || player.currentTime === 0) await new Promise((resolve) => setTimeout(resolve, 20));
    const bytes = Uint8Array.from(atob(player.src.split(",")[1]), (letter) => letter.charCodeAt(0));
    return { url: player.src, seconds: (await new OfflineAudioContext(2, 1, 48_000).decodeAudioData(bytes.buffer)).duration };
  });
  assert.match(url, /^data:audio\/wav;base64,/);
  const file = join(chat.home, "played.wav");
  writeFileSync(file, Buffer.from(url.split(",")[1], "base64"));
  const { measures } = JSON.parse(chat.run("measure", file, "--json"));
  assert.ok(Math.abs(measures.seconds - seconds) < 0.01, `${seconds} s were decoded of ${measures.seconds}`);
  return { lufs: measures.level.integrated_lufs, centroidHz: measures.tone.centroid_hz };
}

test("candidates play as the text says, and Keep and Undo change the sound and its preset", async (context) => {
  const chat = await startChat(context, browser);
  await chat.call("load_preset", { preset: "Halo Pad" });
  await chat.call("save_current_sound", { name: "Mine" });
  const stored = () => readFileSync(join(chat.home, "Presets", "Mine.sdpreset"), "utf8");
  const [original, originalFile] = [await settings(chat), stored()];

  const lines = (await chat.show("vary_sound", { words: ["darker"] })).split("\n").filter((line) => /^ +\d\./.test(line));
  assert.equal(await chat.panel.getByRole("listitem").count(), lines.length);
  assert.ok(lines.length >= 3, lines.join("\n"));
  const curves = await chat.panel.locator(".own").evaluateAll((paths) => paths.map((path) => path.getAttribute("d")));
  assert.equal(new Set(curves).size, lines.length);
  await button(chat, "Undo").focus();
  for (const [number, line] of lines.entries()) {
    await chat.page.keyboard.press(String(number));
    const { lufs, centroidHz } = await measurePlaying(chat);
    assert.ok(Math.abs(lufs - Number(/(-[\d.]+) LUFS/.exec(line)?.[1])) < 0.1, `${lufs} LUFS in ${line}`);
    const [, said, kilo] = /centroid [^>]*> ([\d.]+) (k?)Hz/.exec(line) ?? [];
    assert.ok(number === 0 || Math.abs(centroidHz / Number(said) / (kilo ? 1000 : 1) - 1) < 0.03, `${centroidHz} Hz in ${line}`);
  }
  await chat.page.keyboard.press("Escape");
  assert.equal(await chat.panel.getByRole("button", { pressed: true }).count(), 0);
  assert.deepEqual([await settings(chat), stored()], [original, originalFile]);

  await press(chat, "Keep 2", 'Kept in the live sound and in the preset "Mine"');
  assert.notEqual(await settings(chat), original);
  assert.notEqual(stored(), originalFile);
  assert.match((await chat.panel.locator("[aria-current=true] h2").textContent()) ?? "", /^2 by/);
  await press(chat, "Undo", "Undone");
  assert.equal(await settings(chat), original);
  assert.match(chat.toldToModel[0], /pressed Keep on \\"2 by/);
});

test("a shaping is undone and kept again, but a later step is never undone", async (context) => {
  const chat = await startChat(context, browser, "legacy");
  await chat.call("load_preset", { preset: "Halo Pad" });
  const before = await settings(chat);
  await chat.show("shape_sound", { words: ["brighter"] });
  const shaped = await settings(chat);
  await chat.panel.getByText(/brighter \(centroid/).waitFor();
  await press(chat, "Undo", "Undone");
  assert.equal(await settings(chat), before);
  await press(chat, "Keep After", "Kept in the live sound. No preset was written.");
  assert.equal(await settings(chat), shaped);

  await chat.call("adjust_current_sound", { changes: { glideTime: "0.2 s" } });
  await press(chat, "Undo", "no longer its last step");
  assert.match(await settings(chat), /glideTime: 200 ms/);
  await chat.show("shape_sound", { words: ["flibbertier"] });
  await chat.panel.getByRole("status").getByText("flibbertier").waitFor();
});

test("a match is heard beside its recording, and a jump in level waits for a second press", async (context) => {
  const chat = await startChat(context, browser);
  const recording = join(chat.home, "note.wav");
  chat.run("render", "Init", "--notes", "A3:1", "--set", "osc1Waveform=Saw", "--set", "masterVolume=0.3", "--out", recording);
  const before = await settings(chat);
  await chat.show("match_sound", { audio_file: recording, seconds: 1, from_current: true, preview: true });
  assert.deepEqual(await chat.panel.locator(".name").allTextContents(), ["Before", "After", "Recording"]);
  assert.equal(await button(chat, "Keep Recording").count(), 0);
  await button(chat, "Play Recording").click();
  assert.ok((await measurePlaying(chat)).lufs > -40);
  await press(chat, "Keep After", "Kept");
  assert.notEqual(await settings(chat), before);

  await chat.call("create_preset", { name: "Loud", changes: { osc1Level: 1, osc2Level: 1, envSustain: 1, masterVolume: 2 } });
  await chat.show("morph_sound", { to: "Loud", amount: 1, preview: true });
  await press(chat, "Keep After", "Held back");
  await press(chat, "Go ahead", "Kept");
  assert.match(await settings(chat), /masterVolume: 2/);
});

test("names stay text, and the page follows the theme and fits a narrow chat", async (context) => {
  const chat = await startChat(context, browser);
  const name = "&lt;Pad&gt; & 'Co'";
  await chat.call("load_preset", { preset: "Halo Pad" });
  await chat.call("save_current_sound", { name });
  const note = "<img src=x onerror=alert(1)>";
  await chat.show("shape_sound", { words: ["wider"], note });
  await chat.panel.getByText(name).waitFor();
  assert.equal(await chat.panel.getByRole("heading", { level: 1 }).textContent(), note);

  await chat.show("vary_sound", {});
  for (const [theme, isLight] of [["dark", false], ["light", true]] as const) {
    await chat.page.evaluate((theme) => setTheme(theme), theme);
    for (const width of [720, 320]) {
      await chat.page.setViewportSize({ width, height: 1000 });
      await chat.panel.locator("html").evaluate(async (root, [theme, width]) => {
        const hasSettled = () => root.style.colorScheme === theme && innerWidth === width && innerHeight === root.scrollHeight;
        while (!hasSettled()) await new Promise((resolve) => setTimeout(resolve, 20));
      }, [theme, width]);
      const [background, overflow] = await chat.panel
        .locator("body")
        .evaluate((body) => [getComputedStyle(body).backgroundColor, body.scrollWidth - innerWidth] as const);
      assert.equal(Number(/\d+/.exec(background)?.[0]) > 128, isLight);
      assert.equal(overflow, 0);
      const folder = process.env.MOONDUST_SCREENSHOTS;
      if (folder) await chat.page.locator("iframe").screenshot({ path: join(folder, `panel-${theme}-${width}.png`) });
    }
  }
});
