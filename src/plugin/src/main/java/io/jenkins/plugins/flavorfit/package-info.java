/** The clouds and templates that an administrator configures. Their names are stored, and are the keys of JCasC. */
@NullMarked
package io.jenkins.plugins.flavorfit;

import org.jspecify.annotations.NullMarked;
