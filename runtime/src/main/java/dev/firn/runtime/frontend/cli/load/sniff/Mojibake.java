package dev.firn.runtime.frontend.cli.load.sniff;

import java.util.regex.Pattern;

/** What text looks like when it is read in the wrong encoding. */
final class Mojibake {
    private static final Pattern OTHER_CODE_PAGE = Pattern.compile("[^\\p{ASCII}\\u00a0]{4}|[À-ÿ]{3}"
            + "|\\p{L}[‚ƒ„†‡ˆ‰‹‘“”•˜›¡¢£¤¥¦§¨©«¬¯±³¶¸¹»¼½¾¿×÷]\\p{L}"
            + "|\\p{L}[‚ƒ„†‡ˆ‰‘˜¡¢¤¦¨¬¯¸¿]|\\p{L}[ŠŒŽŸ]\\p{Ll}|\\p{Ll}[ŠŒŽŸÀ-Þ](?!\\p{Ll}{2})");
    private static final Pattern WIDE_LINE_END = Pattern.compile("[\r\n]\\x00|\\x00[\r\n]");

    private Mojibake() {}

    /** Another code page read as Windows-1252: runs of accents, or signs inside words. */
    static boolean holdsOtherCodePage(String western) {
        return OTHER_CODE_PAGE.matcher(western).find();
    }

    /** UTF-16 or UTF-32 read a byte at a time. */
    static boolean splitsWideCharacters(String text) {
        return WIDE_LINE_END.matcher(text).find();
    }
}
