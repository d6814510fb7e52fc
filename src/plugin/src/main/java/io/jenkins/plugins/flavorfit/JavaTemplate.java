package io.jenkins.plugins.flavorfit;

import hudson.Util;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundSetter;

/** A template whose agents start on another host, with the Java that is installed there. */
public abstract class JavaTemplate extends AgentTemplate {
    private @Nullable String workDirectory;
    private @Nullable String javaPath;
    private @Nullable String jvmOptions;
    private @Nullable String initScript;

    JavaTemplate(String name) {
        super(name);
    }

    @Restricted(NoExternalUse.class)
    @Override
    public List<String> javaCommand() {
        return Stream.concat(
                        Stream.of(javaPath == null ? "java" : javaPath),
                        Stream.of(Util.tokenize(Util.fixNull(jvmOptions))))
                .toList();
    }

    public @Nullable String getWorkDirectory() {
        return workDirectory;
    }

    @DataBoundSetter
    public void setWorkDirectory(@Nullable String workDirectory) {
        this.workDirectory = Util.fixEmptyAndTrim(workDirectory);
    }

    public @Nullable String getJavaPath() {
        return javaPath;
    }

    @DataBoundSetter
    public void setJavaPath(@Nullable String javaPath) {
        this.javaPath = Util.fixEmptyAndTrim(javaPath);
    }

    public @Nullable String getJvmOptions() {
        return jvmOptions;
    }

    @DataBoundSetter
    public void setJvmOptions(@Nullable String jvmOptions) {
        this.jvmOptions = Util.fixEmptyAndTrim(jvmOptions);
    }

    public @Nullable String getInitScript() {
        return initScript;
    }

    @DataBoundSetter
    public void setInitScript(@Nullable String initScript) {
        this.initScript = Util.fixEmptyAndTrim(initScript);
    }
}
